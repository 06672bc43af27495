! The parallel models for Fortran: each kernel is written once, and these macros give it its directives.
! A model takes effect only when both its macro and the switch of the compiler are on.
!
! The loop macros come before a nest of that many independent loops, and take the clauses that OpenMP and OpenACC
! spell alike: private, and for the reducing ones, reduction. Host threads leave the innermost loop whole.
! The longest leaves 48 columns for them.
! The routine macro ends the declarations of a procedure that kernels call.
! Kernels take arrays of explicit shape, which the device finds by address.

#if defined(SPEC_OPENACC) && defined(_OPENACC)
#define OPEN_ACC
#define LOOP_1D !$acc parallel loop default(present)
#define LOOP_2D !$acc parallel loop default(present) collapse(2)
#define LOOP_3D !$acc parallel loop default(present) collapse(3)
#define REDUCE_2D !$acc parallel loop default(present) collapse(2)
#define REDUCE_3D !$acc parallel loop default(present) collapse(3)
#define DEVICE_ROUTINE !$acc routine seq

#elif defined(SPEC_OPENMP_TARGET) && defined(_OPENMP)
#define OPEN_TGT
#define LOOP_1D !$omp target teams distribute parallel do
#define LOOP_2D !$omp target teams distribute parallel do collapse(2)
#define LOOP_3D !$omp target teams distribute parallel do collapse(3)
#define REDUCE_2D !$omp target teams distribute parallel do collapse(2) defaultmap(tofrom:scalar)
#define REDUCE_3D !$omp target teams distribute parallel do collapse(3) defaultmap(tofrom:scalar)
#define DEVICE_ROUTINE !$omp declare target

#elif defined(SPEC_OPENMP) && defined(_OPENMP)
#define OPEN_OMP
#define LOOP_1D !$omp parallel do
#define LOOP_2D !$omp parallel do
#define LOOP_3D !$omp parallel do collapse(2)
#define REDUCE_2D !$omp parallel do
#define REDUCE_3D !$omp parallel do collapse(2)
#define DEVICE_ROUTINE !!!

#else
#define LOOP_1D !!!
#define LOOP_2D !!!
#define LOOP_3D !!!
#define REDUCE_2D !!!
#define REDUCE_3D !!!
#define DEVICE_ROUTINE !!!
#endif
