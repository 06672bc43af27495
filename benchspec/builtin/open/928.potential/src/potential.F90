#include "directives.inc"

! Laplace's equation in a spherical shell, by finite volumes and conjugate gradients with a diagonal preconditioner.
!
! One point charge lies inside the inner sphere and one beyond the outer, and their potential is set on both spheres.
! The solution must match it in between, and the flux through the shell must obey Gauss's law.
! The axes are radius, colatitude and longitude. Faces at the poles have no area, so the poles need no treatment.
! The solver takes a fixed number of iterations, so every machine does the same work; the residual is checked.
module shell
  use layer
  implicit none

  real(dp), parameter :: inner = 1, outer = 2.5_dp
  ! The coefficients, which don't vary with longitude: conductances of the lower faces, and the matrix's diagonal.
  integer, parameter :: radial = 1, polar = 2, around = 3, diagonal = 4, inverse = 5

contains

  ! At radius r, in the direction of the cells (j, k) of the whole shell, which are that angle wide.
  pure real(dp) function exact_potential(r, j, k, angle)
    real(dp), value :: r, angle
    integer, value :: j, k
    real(dp) :: theta, phi, x, y, z
    DEVICE_ROUTINE
    theta = (j - 0.5_dp) * angle
    phi = (k - 0.5_dp) * angle
    x = r * sin(theta) * cos(phi)
    y = r * sin(theta) * sin(phi)
    z = r * cos(theta)
    exact_potential = 1 / sqrt((x - 0.3_dp)**2 + (y - 0.2_dp)**2 + (z + 0.1_dp)**2) - &
                      2 / sqrt((x + 2.0_dp)**2 + (y - 3.0_dp)**2 + (z - 1.5_dp)**2)
  end function

  ! The conductance of the face below radial cell i of n, in ring j. From a sphere, the next centre is half a cell away.
  pure real(dp) function radial_conductance(i, j, n, angle)
    integer, value :: i, j, n
    real(dp), value :: angle
    real(dp) :: dr
    DEVICE_ROUTINE
    dr = (outer - inner) / n
    radial_conductance = (inner + (i - 1) * dr)**2 * 2 * sin((j - 0.5_dp) * angle) * sin(angle / 2) * angle / dr
    if (i == 1 .or. i == n + 1) radial_conductance = 2 * radial_conductance
  end function

  subroutine find_coefficients(nr, nt, i0, j0, n, angle, a)
    integer, value :: nr, nt, i0, j0, n
    real(dp), value :: angle
    real(dp), intent(inout) :: a(0:nr + 1, 0:nt + 1, 5)
    real(dp) :: dr
    integer :: i, j
    dr = (outer - inner) / n
    LOOP_2D
    do j = 1, nt + 1
      do i = 1, nr + 1
        a(i, j, radial) = radial_conductance(i0 + i, j0 + j, n, angle)
        a(i, j, polar) = dr * sin((j0 + j - 1) * angle)
        a(i, j, around) = dr / sin((j0 + j - 0.5_dp) * angle)
      end do
    end do
    LOOP_2D
    do j = 1, nt
      do i = 1, nr
        a(i, j, diagonal) = a(i, j, radial) + a(i + 1, j, radial) + a(i, j, polar) + a(i, j + 1, polar) + 2 * a(i, j, around)
        a(i, j, inverse) = 1 / a(i, j, diagonal)
      end do
    end do
  end subroutine

  ! The right-hand side, which is the first residual: what the spheres give to the cells beside them.
  subroutine set_boundary(nr, nt, np, i0, j0, k0, n, angle, a, r)
    integer, value :: nr, nt, np, i0, j0, k0, n
    real(dp), value :: angle
    real(dp), intent(in) :: a(0:nr + 1, 0:nt + 1, 5)
    real(dp), intent(inout) :: r(0:nr + 1, 0:nt + 1, 0:np + 1)
    integer :: j, k
    LOOP_2D
    do k = 1, np
      do j = 1, nt
        if (i0 == 0) r(1, j, k) = a(1, j, radial) * exact_potential(inner, j0 + j, k0 + k, angle)
        if (i0 + nr == n) r(nr, j, k) = a(nr + 1, j, radial) * exact_potential(outer, j0 + j, k0 + k, angle)
      end do
    end do
  end subroutine

  ! Sets q = A p, and returns p . q.
  real(dp) function apply_operator(nr, nt, np, a, p, q)
    integer, value :: nr, nt, np
    real(dp), intent(in) :: a(0:nr + 1, 0:nt + 1, 5), p(0:nr + 1, 0:nt + 1, 0:np + 1)
    real(dp), intent(inout) :: q(0:nr + 1, 0:nt + 1, 0:np + 1)
    real(dp) :: dot
    integer :: i, j, k
    dot = 0
    REDUCE_3D reduction(+:dot)
    do k = 1, np
      do j = 1, nt
        do i = 1, nr
          q(i, j, k) = a(i, j, diagonal) * p(i, j, k) - a(i, j, around) * (p(i, j, k - 1) + p(i, j, k + 1)) &
                       - (a(i, j, radial) * p(i - 1, j, k) + a(i + 1, j, radial) * p(i + 1, j, k)) &
                       - (a(i, j, polar) * p(i, j - 1, k) + a(i, j + 1, polar) * p(i, j + 1, k))
          dot = dot + p(i, j, k) * q(i, j, k)
        end do
      end do
    end do
    apply_operator = open_sum(dot)
  end function

  ! Moves the solution x along p, and returns the square of the new residual r, weighted by the preconditioner.
  real(dp) function descend(nr, nt, np, a, distance, p, q, x, r)
    integer, value :: nr, nt, np
    real(dp), value :: distance
    real(dp), intent(in) :: a(0:nr + 1, 0:nt + 1, 5)
    real(dp), intent(in), dimension(0:nr + 1, 0:nt + 1, 0:np + 1) :: p, q
    real(dp), intent(inout), dimension(0:nr + 1, 0:nt + 1, 0:np + 1) :: x, r
    real(dp) :: square
    integer :: i, j, k
    square = 0
    REDUCE_3D reduction(+:square)
    do k = 1, np
      do j = 1, nt
        do i = 1, nr
          x(i, j, k) = x(i, j, k) + distance * p(i, j, k)
          r(i, j, k) = r(i, j, k) - distance * q(i, j, k)
          square = square + a(i, j, inverse) * r(i, j, k)**2
        end do
      end do
    end do
    descend = open_sum(square)
  end function

  subroutine turn(nr, nt, np, a, keep, r, p)
    integer, value :: nr, nt, np
    real(dp), value :: keep
    real(dp), intent(in) :: a(0:nr + 1, 0:nt + 1, 5), r(0:nr + 1, 0:nt + 1, 0:np + 1)
    real(dp), intent(inout) :: p(0:nr + 1, 0:nt + 1, 0:np + 1)
    integer :: i, j, k
    LOOP_3D
    do k = 1, np
      do j = 1, nt
        do i = 1, nr
          p(i, j, k) = a(i, j, inverse) * r(i, j, k) + keep * p(i, j, k)
        end do
      end do
    end do
  end subroutine

  subroutine check_solution(nr, nt, np, i0, j0, k0, n, angle, a, x)
    integer, value :: nr, nt, np, i0, j0, k0, n
    real(dp), value :: angle
    real(dp), intent(in) :: a(0:nr + 1, 0:nt + 1, 5), x(0:nr + 1, 0:nt + 1, 0:np + 1)
    real(dp) :: exact, square, error, flux
    integer :: i, j, k
    square = 0; error = 0; flux = 0
    REDUCE_3D private(exact) reduction(+:square,error,flux)
    do k = 1, np
      do j = 1, nt
        do i = 1, nr
          exact = exact_potential(inner + (outer - inner) * (i0 + i - 0.5_dp) / n, j0 + j, k0 + k, angle)
          square = square + exact**2
          error = error + (x(i, j, k) - exact)**2
          if (i0 + i == 1) flux = flux + a(i, j, radial) * (exact_potential(inner, j0 + j, k0 + k, angle) - x(i, j, k))
        end do
      end do
    end do
    square = open_sum(square)
    error = open_sum(error)
    flux = open_sum(flux)
    ! The scheme is of second order, so the limits follow the spacing.
    call check('potential against the exact one', sqrt(error / square), 1.5_dp / n**2)
    call check('flux against the enclosed charge', flux / (4 * pi) - 1, 1.5_dp / n**2)
  end subroutine
end module

program potential
  use shell
  implicit none
  real(dp), allocatable, save :: a(:), x(:), r(:), p(:), q(:)
  type(grid_t) :: g
  integer :: arguments(2), n, iterations, iteration, nr, nt, np, i0, j0, k0
  real(dp) :: angle, first, square, previous, keep, curvature

  call start('RADIAL_CELLS ITERATIONS', arguments)
  n = arguments(1)
  iterations = arguments(2)
  call require(n >= 4 .and. n <= 5000, 'there must be 4 to 5000 radial cells')
  angle = pi / (2 * n)
  g = grid_of(n, 2 * n, 4 * n, 1, open_periodic_z)
  nr = g%part%n(1); nt = g%part%n(2); np = g%part%n(3)
  i0 = g%part%first(1); j0 = g%part%first(2); k0 = g%part%first(3)
  call table_new((nr + 2) * (nt + 2) * 5, a)
  call field_new(g, 1, x)
  call field_new(g, 1, r)
  call field_new(g, 1, p)
  call field_new(g, 1, q)
  call find_coefficients(nr, nt, i0, j0, n, angle, a)
  call set_boundary(nr, nt, np, i0, j0, k0, n, angle, a, r)

  call open_core_begin()
  first = descend(nr, nt, np, a, 0.0_dp, p, q, x, r)
  square = first
  keep = 0
  do iteration = 1, iterations
    call turn(nr, nt, np, a, keep, r, p)
    call exchange(g, p, [0.0_dp])
    curvature = apply_operator(nr, nt, np, a, p, q)
    previous = square
    square = descend(nr, nt, np, a, square / curvature, p, q, x, r)
    keep = square / previous
  end do
  call open_core_end()

  call figure('signature', signature(g, x, 1))
  call check('residual', sqrt(square / first), 1e-12_dp)
  call check_solution(nr, nt, np, i0, j0, k0, n, angle, a, x)
  call field_free(a)
  call field_free(x)
  call field_free(r)
  call field_free(p)
  call field_free(q)
  call open_finish(8 * real(n, dp)**3 * iterations)
end program
