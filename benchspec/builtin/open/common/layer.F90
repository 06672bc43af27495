#include "directives.inc"

! Fields on a block of cells, their ghost cells, and the start and the report, for the Fortran benchmarks.
! Fields live on the device: only halos visit the host. All that touches the device is here and not in C,
! since a config may turn on directives for one language alone.
module layer
  use, intrinsic :: iso_c_binding, only: c_null_char
  use binding
#if defined(OPEN_ACC)
  use openacc
#elif defined(OPEN_OMP) || defined(OPEN_TGT)
  use omp_lib
#endif
  implicit none
  private
  public :: dp, pi, grid_t, start, require, grid_of, field_new, table_new, field_free, exchange, signature, figure, check
  public :: open_sum, open_max, open_core_begin, open_core_end, open_finish
  public :: open_periodic_x, open_periodic_y, open_periodic_z

  integer, parameter :: dp = c_double, long = selected_int_kind(18)
  real(dp), parameter :: pi = 3.14159265358979323846_dp

  ! A field is an array (1-ghosts(1):n(1)+ghosts(1), the same for y and z, values in a cell).
  type :: grid_t
    type(block_t) :: part
    integer :: ghosts(3)
    integer(long) :: step(4) ! to the next cell along each axis, and to the next value
  end type

  ! Serves every exchange, and grows to the largest.
  real(dp), allocatable :: halo_buffer(:)

contains

  ! Starts the run, and reads one number into arguments for each word of the usage.
  subroutine start(usage, arguments)
    character(*), intent(in) :: usage
    integer, intent(out) :: arguments(:)
    character(64) :: text
    integer :: i, threads, wanted
    threads = 1
#if defined(OPEN_OMP) || defined(OPEN_TGT)
    threads = omp_get_max_threads()
#endif
    wanted = open_start(usage // c_null_char, command_argument_count(), threads)
    do i = 1, wanted
      call get_command_argument(i, text)
      arguments(i) = open_argument(trim(text) // c_null_char)
    end do
    call choose_device()
  end subroutine

  ! The ranks of a node take its devices in turn.
  subroutine choose_device()
#if defined(OPEN_ACC)
    integer :: devices
    devices = acc_get_num_devices(acc_get_device_type())
    if (devices > 1) call acc_set_device_num(mod(open_rank_on_node(), devices), acc_get_device_type())
#elif defined(OPEN_TGT)
    if (omp_get_num_devices() > 1) call omp_set_default_device(mod(open_rank_on_node(), omp_get_num_devices()))
#endif
  end subroutine

  subroutine require(condition, complaint)
    logical, intent(in) :: condition
    character(*), intent(in) :: complaint
    call open_require(merge(1, 0, condition), complaint // c_null_char)
  end subroutine

  subroutine figure(label, x)
    character(*), intent(in) :: label
    real(dp), intent(in) :: x
    call open_figure(label // c_null_char, x)
  end subroutine

  subroutine check(label, error, limit)
    character(*), intent(in) :: label
    real(dp), intent(in) :: error, limit
    call open_check(label // c_null_char, error, limit)
  end subroutine

  ! This rank's block of a box, with ghosts that deep on every axis that has more than one cell.
  type(grid_t) function grid_of(nx, ny, nz, depth, periodic_axes) result(g)
    integer, intent(in) :: nx, ny, nz, depth, periodic_axes
    integer :: axis
    call open_split_into(g%part, nx, ny, nz, depth, periodic_axes)
    g%ghosts = merge(depth, 0, g%part%whole > 1)
    g%step(1) = 1
    do axis = 1, 3
      g%step(axis + 1) = g%step(axis) * (g%part%n(axis) + 2 * g%ghosts(axis))
    end do
  end function

  ! A field of zeros with that many values in a cell. Kernels give it its shape.
  subroutine field_new(g, values, field)
    type(grid_t), intent(in) :: g
    integer, intent(in) :: values
    real(dp), allocatable, intent(out) :: field(:)
    allocate (field(g%step(4) * values))
    call create_zeros(field, size(field, kind=long))
  end subroutine

  ! The same for an array of n zeros that is not on the grid.
  subroutine table_new(n, table)
    integer, intent(in) :: n
    real(dp), allocatable, intent(out) :: table(:)
    allocate (table(n))
    call create_zeros(table, int(n, long))
  end subroutine

  subroutine field_free(field)
    real(dp), allocatable, intent(inout) :: field(:)
    call leave_device(field, size(field, kind=long))
    deallocate (field)
  end subroutine

  ! Zeroing in a kernel puts each page near the thread that will use it.
  subroutine create_zeros(a, n)
    integer(long), value :: n
    real(dp) :: a(n)
    integer(long) :: i
#if defined(OPEN_ACC)
    !$acc enter data create(a)
#elif defined(OPEN_TGT)
    !$omp target enter data map(alloc:a)
#endif
    LOOP_1D
    do i = 1, n
      a(i) = 0
    end do
  end subroutine

  subroutine leave_device(a, n)
    integer(long), value :: n
    real(dp) :: a(n)
#if defined(OPEN_ACC)
    !$acc exit data delete(a)
#elif defined(OPEN_TGT)
    !$omp target exit data map(delete:a)
#endif
  end subroutine

  ! Fills the ghosts, corners included. At a wall, they mirror the cells inside, times that value's entry in wall.
  subroutine exchange(g, field, wall)
    type(grid_t), intent(in) :: g
    real(dp), intent(in) :: wall(:)
    real(dp), intent(inout) :: field(g%step(4), size(wall))
    integer :: axis, face_cells
    do axis = 1, 3
      if (g%ghosts(axis) == 0) cycle
      face_cells = int(g%step(4) / (g%part%n(axis) + 2 * g%ghosts(axis))) * g%ghosts(axis)
      call reserve_halo_buffer(4 * face_cells * size(wall))
      call exchange_along(axis, g, field, wall, halo_buffer, face_cells)
    end do
  end subroutine

  subroutine reserve_halo_buffer(n)
    integer, intent(in) :: n
    if (allocated(halo_buffer)) then
      if (size(halo_buffer) >= n) return
      call field_free(halo_buffer)
    end if
    call table_new(n, halo_buffer)
  end subroutine

  ! The parts of the buffer are: out below, out above, in below, in above. Each is ordered by depth from the edge.
  subroutine exchange_along(axis, g, field, wall, buffer, face_cells)
    integer, intent(in) :: axis, face_cells
    type(grid_t), intent(in) :: g
    real(dp), intent(in) :: wall(:)
    real(dp), intent(inout) :: field(g%step(4), size(wall)), buffer(face_cells, size(wall), 4)
    integer :: side, v, part, n, depth, before, after, neighbour(2)
    real(dp) :: factor
    n = g%part%n(axis)
    depth = g%ghosts(axis)
    before = int(g%step(axis))
    after = int(g%step(4) / g%step(axis + 1))
    neighbour = g%part%neighbour(:, axis)
    do side = 1, 2
      do v = 1, size(wall)
        call pack_face(before, n, depth, after, field(1, v), side, buffer(1, v, side))
      end do
    end do
    if (n < g%part%whole(axis)) call swap(face_cells * size(wall), buffer(1, 1, 1), buffer(1, 1, 3), neighbour)
    do side = 1, 2
      part = 2 + side
      if (neighbour(side) == open_rank()) part = 3 - side
      if (neighbour(side) == open_nobody) part = side
      do v = 1, size(wall)
        factor = merge(wall(v), 1.0_dp, neighbour(side) == open_nobody)
        call unpack_face(before, n, depth, after, field(1, v), side, buffer(1, v, part), factor)
      end do
    end do
  end subroutine

  subroutine swap(n, outgoing, incoming, neighbour)
    integer, intent(in) :: n, neighbour(2)
    real(dp), intent(inout) :: outgoing(2 * n), incoming(2 * n)
#if defined(OPEN_ACC)
    !$acc update self(outgoing)
#elif defined(OPEN_TGT)
    !$omp target update from(outgoing)
#endif
    call open_swap(outgoing, incoming, n, neighbour)
#if defined(OPEN_ACC)
    !$acc update device(incoming)
#elif defined(OPEN_TGT)
    !$omp target update to(incoming)
#endif
  end subroutine

  ! These two see a field as (the axes before, the axis, the axes after). A small face is not worth waking host threads.
  subroutine pack_face(before, n, depth, after, field, side, face)
    integer, value :: before, n, depth, after, side
    real(dp), intent(in) :: field(before, 1 - depth:n + depth, after)
    real(dp), intent(inout) :: face(before, depth, after)
    integer :: a, d, b
#ifdef OPEN_OMP
    !$omp parallel do collapse(3) if(before * after > 4096)
#else
    LOOP_3D
#endif
    do b = 1, after
      do d = 1, depth
        do a = 1, before
          face(a, d, b) = field(a, merge(d, n + 1 - d, side == 1), b)
        end do
      end do
    end do
  end subroutine

  subroutine unpack_face(before, n, depth, after, field, side, face, factor)
    integer, value :: before, n, depth, after, side
    real(dp), intent(inout) :: field(before, 1 - depth:n + depth, after)
    real(dp), intent(in) :: face(before, depth, after)
    real(dp), value :: factor
    integer :: a, d, b
#ifdef OPEN_OMP
    !$omp parallel do collapse(3) if(before * after > 4096)
#else
    LOOP_3D
#endif
    do b = 1, after
      do d = 1, depth
        do a = 1, before
          field(a, merge(1 - d, n + d, side == 1), b) = factor * face(a, d, b)
        end do
      end do
    end do
  end subroutine

  ! A sum over all ranks with random weights between -1 and 1, which changes when any one value is wrong or misplaced.
  ! It is about as large as the values. The weights depend only on the place in the whole box.
  real(dp) function signature(g, field, values)
    type(grid_t), intent(in) :: g
    integer, intent(in) :: values
    real(dp), intent(in) :: field(g%step(4), values)
    integer :: v
    signature = 0
    do v = 1, values
      signature = signature + weighted_sum(g%part%n(1), g%part%n(2), g%part%n(3), g%ghosts(1), g%ghosts(2), g%ghosts(3), &
                                           g%part%first(1), g%part%first(2), g%part%first(3) + v * g%part%whole(3), field(1, v))
    end do
    signature = open_sum(signature) / sqrt(product(real(g%part%whole, dp)) * values)
  end function

  function weighted_sum(nx, ny, nz, gx, gy, gz, i0, j0, k0, field)
    integer, value :: nx, ny, nz, gx, gy, gz, i0, j0, k0
    real(dp), intent(in) :: field(1 - gx:nx + gx, 1 - gy:ny + gy, 1 - gz:nz + gz)
    integer(long), parameter :: prime = 2147483647_long
    real(dp) :: weighted_sum, total
    integer(long) :: h
    integer :: i, j, k
    total = 0
    REDUCE_3D private(h) reduction(+:total)
    do k = 1, nz
      do j = 1, ny
        do i = 1, nx
          h = mod((i0 + i) * 506952113_long + (j0 + j) * 1327217885_long + (k0 + k) * 883798087_long, prime)
          h = mod(mod(h * h, prime) * h, prime)
          total = total + (2 * real(h, dp) / prime - 1) * field(i, j, k)
        end do
      end do
    end do
    weighted_sum = total
  end function
end module
