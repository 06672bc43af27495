module total
  use kinds
  implicit none
contains
  integer function share(rank, ranks)
    integer, intent(in) :: rank, ranks
    integer :: i
    share = sum([(weight(i), i = 1 + rank, 100, ranks)])
  end function
end module
