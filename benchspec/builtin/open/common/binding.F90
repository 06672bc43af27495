! The functions of runtime.h, for Fortran. That file describes them.
module binding
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_int
  implicit none

  integer(c_int), parameter :: open_nobody = -1
  integer(c_int), parameter :: open_periodic_x = 1, open_periodic_y = 2, open_periodic_z = 4

  type, bind(c) :: block_t
    integer(c_int) :: whole(3), first(3), n(3), neighbour(2, 3)
  end type

  interface
    integer(c_int) function open_start(usage, arguments_given, threads) bind(c)
      import
      character(kind=c_char), intent(in) :: usage(*)
      integer(c_int), value :: arguments_given, threads
    end function

    integer(c_int) function open_argument(text) bind(c)
      import
      character(kind=c_char), intent(in) :: text(*)
    end function

    subroutine open_require(condition, complaint) bind(c)
      import
      integer(c_int), value :: condition
      character(kind=c_char), intent(in) :: complaint(*)
    end subroutine

    integer(c_int) function open_rank() bind(c)
      import
    end function

    integer(c_int) function open_rank_on_node() bind(c)
      import
    end function

    subroutine open_split_into(b, nx, ny, nz, grain, periodic_axes) bind(c)
      import
      type(block_t), intent(out) :: b
      integer(c_int), value :: nx, ny, nz, grain, periodic_axes
    end subroutine

    subroutine open_swap(outgoing, incoming, n, neighbour) bind(c)
      import
      real(c_double), intent(in) :: outgoing(*)
      real(c_double), intent(inout) :: incoming(*)
      integer(c_int), value :: n
      integer(c_int), intent(in) :: neighbour(2)
    end subroutine

    real(c_double) function open_sum(x) bind(c)
      import
      real(c_double), value :: x
    end function

    real(c_double) function open_max(x) bind(c)
      import
      real(c_double), value :: x
    end function

    subroutine open_core_begin() bind(c)
    end subroutine

    subroutine open_core_end() bind(c)
    end subroutine

    subroutine open_figure(label, x) bind(c)
      import
      character(kind=c_char), intent(in) :: label(*)
      real(c_double), value :: x
    end subroutine

    subroutine open_check(label, error, limit) bind(c)
      import
      character(kind=c_char), intent(in) :: label(*)
      real(c_double), value :: error, limit
    end subroutine

    subroutine open_finish(updates) bind(c)
      import
      real(c_double), value :: updates
    end subroutine
  end interface
end module
