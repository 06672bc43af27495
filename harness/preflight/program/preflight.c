/* Says where each rank and its threads came up. It is both C and C++. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef PREFLIGHT_LINUX
#include <sched.h>
#endif
#ifdef _OPENMP
#include <omp.h>
#endif
#if defined(PREFLIGHT_OPEN) && defined(OPEN_NO_MPI)
#undef PREFLIGHT_MPI
#endif
#ifdef PREFLIGHT_MPI
#include <mpi.h>
#endif

enum { MASK_BYTES = 512, LINE_BYTES = 2048 };

static unsigned char cpus[MASK_BYTES];
static int threads = 0;

static void count_this_thread(void)
{
#ifdef PREFLIGHT_LINUX
    unsigned long own[MASK_BYTES / sizeof(unsigned long)] = {0};
    size_t i;
    if (sched_getaffinity(0, sizeof own, (cpu_set_t *)own) == 0)
        for (i = 0; i < MASK_BYTES; i++)
            cpus[i] |= (unsigned char)(own[i / sizeof *own] >> (8 * (i % sizeof *own)));
#endif
    threads++;
}

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static void describe(char *line, int rank, int ranks, int mpi)
{
    char host[256] = "";
    int i, used = MASK_BYTES, openmp = 0, openacc = 0;
#ifdef _OPENACC
    openacc = 1;
#endif
#ifdef _OPENMP
    openmp = 1;
#pragma omp parallel
#pragma omp critical
#endif
    count_this_thread();
    gethostname(host, sizeof host - 1);
    line += snprintf(line, LINE_BYTES - 2 * MASK_BYTES - 8, "runhpc-preflight|%d|%d|%d|%ld|%d|%d|%d|%.255s|%.255s|%.255s|",
                     rank, ranks, threads, sysconf(_SC_NPROCESSORS_ONLN), mpi, openmp, openacc, host, variable("SLURMD_NODENAME", ""),
                     variable("CUDA_VISIBLE_DEVICES", variable("ROCR_VISIBLE_DEVICES", variable("ZE_AFFINITY_MASK", ""))));
    while (used > 1 && !cpus[used - 1])
        used--;
    for (i = used - 1; i >= 0; i--)
        line += snprintf(line, 3, "%02x", (unsigned)cpus[i]);
    strcpy(line, "|");
}

int main(void)
{
    static char line[LINE_BYTES];
#ifdef PREFLIGHT_MPI
    int i, rank, ranks, provided;
    char *all;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    describe(line, rank, ranks, 1);
    /* Gathering shows that the ranks can reach each other, and keeps their lines apart. */
    if (!(all = (char *)malloc((size_t)(rank == 0 ? ranks : 1) * LINE_BYTES)))
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Gather(line, LINE_BYTES, MPI_CHAR, all, LINE_BYTES, MPI_CHAR, 0, MPI_COMM_WORLD);
    for (i = 0; rank == 0 && i < ranks; i++)
        puts(all + (size_t)i * LINE_BYTES);
    fflush(stdout);
    free(all);
    MPI_Finalize();
#else
    describe(line, 0, 1, 0);
    puts(line);
#endif
    return 0;
}
