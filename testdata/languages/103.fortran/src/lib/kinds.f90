module kinds
  use, intrinsic :: iso_c_binding
  implicit none
  interface
    integer(c_int) function weight(i) bind(c)
      import :: c_int
      integer(c_int), value :: i
    end function
  end interface
end module
