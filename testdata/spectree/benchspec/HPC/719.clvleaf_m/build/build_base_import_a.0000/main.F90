! Integrates x**2 over [0, 1] in as many steps as its argument says.
program main
  use quadrature
  implicit none
#if defined(THROUGH_SPECPP) && defined(SPEC)
  character(len=16) :: word
  integer :: steps
#endif
  call get_command_argument(1, word)
  read (word, *) steps
  open (10, file='area.out')
  write (10, '(a, f15.12)') 'area', midpoint(steps)
  close (10)
end program main
