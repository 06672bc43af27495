! Says where each rank and its threads came up, as preflight.c does.
#if defined(PREFLIGHT_OPEN) && defined(OPEN_NO_MPI)
#undef PREFLIGHT_MPI
#endif
program preflight
  use, intrinsic :: iso_c_binding
#ifdef PREFLIGHT_MPI
  use mpi
#endif
  implicit none
  interface
    integer(c_int) function sched_getaffinity(pid, bytes, mask) bind(c)
      import
      integer(c_int), value :: pid
      integer(c_size_t), value :: bytes
      integer(c_int64_t) :: mask(*)
    end function
    integer(c_int) function gethostname(name, bytes) bind(c)
      import
      character(kind=c_char) :: name(*)
      integer(c_size_t), value :: bytes
    end function
    integer(c_long) function sysconf(name) bind(c)
      import
      integer(c_int), value :: name
    end function
  end interface
  integer, parameter :: mask_words = 64, line_bytes = 2048
  integer(c_int), parameter :: online_cpus = 84
  integer(c_int64_t) :: cpus(mask_words) = 0
  integer :: rank = 0, ranks = 1, threads = 0, with_mpi = 0
  character(line_bytes) :: line
#ifdef PREFLIGHT_MPI
  character(line_bytes), allocatable :: lines(:)
  integer :: provided, error, other

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  with_mpi = 1
  call describe()
  allocate (lines(merge(ranks, 1, rank == 0)))
  call MPI_Gather(line, line_bytes, MPI_CHARACTER, lines, line_bytes, MPI_CHARACTER, 0, MPI_COMM_WORLD, error)
  if (rank == 0) write (*, '(a)') (trim(lines(other)), other = 1, ranks)
  call MPI_Finalize(error)
#else
  call describe()
  write (*, '(a)') trim(line)
#endif

contains

  subroutine count_this_thread()
#ifdef PREFLIGHT_LINUX
    integer(c_int64_t) :: own(mask_words)
    own = 0
    if (sched_getaffinity(0_c_int, int(8 * mask_words, c_size_t), own) == 0) cpus = ior(cpus, own)
#endif
    threads = threads + 1
  end subroutine

  subroutine describe()
    character(255) :: host, node, gpus
    integer :: i, used, online, openmp, openacc
    online = 0
    openmp = 0
    openacc = 0
#ifdef PREFLIGHT_LINUX
    online = int(sysconf(online_cpus))
#endif
#ifdef _OPENACC
    openacc = 1
#endif
    !$ openmp = 1
    !$omp parallel
    !$omp critical
    call count_this_thread()
    !$omp end critical
    !$omp end parallel
    host = ''
    if (gethostname(host, 255_c_size_t) /= 0) host = ''
    if (index(host, c_null_char) > 0) host(index(host, c_null_char):) = ''
    call get_environment_variable('SLURMD_NODENAME', node)
    call get_environment_variable('CUDA_VISIBLE_DEVICES', gpus)
    if (gpus == '') call get_environment_variable('ROCR_VISIBLE_DEVICES', gpus)
    if (gpus == '') call get_environment_variable('ZE_AFFINITY_MASK', gpus)
    used = 1
    do i = 1, mask_words
      if (cpus(i) /= 0) used = i
    end do
    write (line, '("runhpc-preflight|", 7(i0, "|"), 3(a, "|"), 64z16.16)') rank, ranks, threads, online, &
      with_mpi, openmp, openacc, trim(host), trim(node), trim(gpus), cpus(used:1:-1)
    line(len_trim(line) + 1:) = '|'
  end subroutine
end program
