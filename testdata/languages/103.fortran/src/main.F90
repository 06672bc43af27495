! The manifest lists this file first, though it must be compiled last.
program main
  use mpi
  use total
  implicit none
  integer :: rank, ranks, status, whole
  call mpi_init(status)
  call mpi_comm_rank(mpi_comm_world, rank, status)
  call mpi_comm_size(mpi_comm_world, ranks, status)
  call mpi_reduce(share(rank, ranks), whole, 1, mpi_integer, mpi_sum, 0, mpi_comm_world, status)
  if (rank == 0) then
#ifdef SPEC_OPENMP
    print '(a, i0, a)', 'total ', whole, ' with OpenMP'
#endif
    write (0, '(a, i0)') 'ranks ', ranks
  end if
  call mpi_finalize(status)
end program
