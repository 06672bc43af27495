module quadrature
  use, intrinsic :: iso_c_binding, only: c_double
  implicit none
  interface
    real(c_double) function curve(x) bind(c)
      import :: c_double
      real(c_double), value :: x
    end function curve
  end interface
contains
  real(c_double) function midpoint(steps)
    integer, intent(in) :: steps
    integer :: i
    midpoint = 0
    do i = 1, steps
      midpoint = midpoint + curve((i - HALF) / steps) / steps
    end do
  end function midpoint
end module quadrature
