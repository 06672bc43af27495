/* Stands for the C files of a benchmark in another language. The open suite reaches MPI through those. */
#if defined(PREFLIGHT_MPI) && defined(PREFLIGHT_OPEN) && !defined(OPEN_NO_MPI)
#include <mpi.h>
#endif
extern int also(void);
int also(void) { return 0; }
