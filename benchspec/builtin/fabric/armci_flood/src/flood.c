/* Every rank floods the next with non-blocking puts, of 1 byte to 8 KiB, and
 * then checks all that it was sent. The bandwidth is one rank's, in the time
 * that the slowest takes until its puts are complete at their target.
 *
 *     armci_flood PUTS
 */
#include <mpi.h>
#include <armci.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST = 8192, MOST_PUTS = 65536 };

struct ring {
    int rank, previous, next, puts;
    /* Each put has a source of its own, so that one that lands in another's place shows. */
    unsigned char *source;
    void **windows;
    armci_hdl_t *handles;
};

/* Never 0, which is what a byte that did not arrive holds. */
static unsigned char pattern(int sender, int size, size_t offset)
{
    return (unsigned char)(1 + (offset + (size_t)size + 7 * (size_t)sender) % 251);
}

static void prepare(const struct ring *ring, int size)
{
    size_t total = (size_t)size * ring->puts;
    for (size_t i = 0; i < total; i++)
        ring->source[i] = pattern(ring->rank, size, i);
    memset(ring->windows[ring->rank], 0, total);
    for (int i = 0; i < ring->puts; i++)
        ARMCI_INIT_HANDLE(&ring->handles[i]);
    ARMCI_Barrier();
}

/* Gives the seconds of the slowest rank. */
static double flood(const struct ring *ring, int size)
{
    unsigned char *target = ring->windows[ring->next];
    double start = MPI_Wtime();
    for (int i = 0; i < ring->puts; i++) {
        size_t offset = (size_t)i * size;
        ARMCI_NbPut(ring->source + offset, target + offset, size, ring->next, &ring->handles[i]);
    }
    for (int i = 0; i < ring->puts; i++)
        ARMCI_Wait(&ring->handles[i]);
    ARMCI_Fence(ring->next);
    double mine = MPI_Wtime() - start, slowest;
    ARMCI_Barrier();
    MPI_Allreduce(&mine, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return slowest;
}

/* Counts over all ranks. */
static long long wrong_bytes(const struct ring *ring, int size)
{
    const unsigned char *arrived = ring->windows[ring->rank];
    long long mine = 0, all;
    for (size_t i = 0; i < (size_t)size * ring->puts; i++)
        mine += arrived[i] != pattern(ring->previous, size, i);
    MPI_Allreduce(&mine, &all, 1, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    return all;
}

static void measure(int rank, int ranks, int count)
{
    struct ring ring = {rank, (rank + ranks - 1) % ranks, (rank + 1) % ranks, count, NULL, NULL, NULL};
    int failed = 0;
    ring.source = ARMCI_Malloc_local((armci_size_t)LARGEST * count);
    ring.windows = calloc(ranks, sizeof *ring.windows);
    ring.handles = calloc(count, sizeof *ring.handles);
    if (!ring.source || !ring.windows || !ring.handles || ARMCI_Malloc(ring.windows, (armci_size_t)LARGEST * count) != 0) {
        fprintf(stderr, "armci_flood: no memory for %d puts\n", count);
        MPI_Abort(MPI_COMM_WORLD, 1);
        return;
    }
    /* An untimed flood sets up the connections and touches every page. */
    prepare(&ring, LARGEST);
    flood(&ring, LARGEST);

    if (rank == 0)
        printf("%10s %10s %14s %18s\n", "bytes", "puts", "time[s]", "bandwidth[MB/s]");
    for (int size = 1; size <= LARGEST; size *= 2) {
        prepare(&ring, size);
        double seconds = flood(&ring, size);
        long long wrong = wrong_bytes(&ring, size);
        failed |= wrong > 0;
        if (rank == 0 && wrong > 0)
            printf("FAILED: %lld wrong bytes after puts of %d bytes\n", wrong, size);
        else if (rank == 0)
            printf("%10d %10d %14.9f %18.4f\n", size, count, seconds, (double)size * count / seconds / 1e6);
    }
    if (rank == 0 && !failed)
        puts("PASSED");
    ARMCI_Free(ring.windows[rank]);
    ARMCI_Free_local(ring.source);
    free(ring.windows);
    free(ring.handles);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    ARMCI_Init();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long count = argc == 2 ? atol(argv[1]) : 0;

    if (rank == 0)
        printf("# Ranks: %d\n", ranks);
    if (ranks >= 2 && count >= 1 && count <= MOST_PUTS)
        measure(rank, ranks, (int)count);
    else if (rank == 0)
        puts("FAILED: this needs two ranks or more, and the number of puts");
    fflush(stdout);
    ARMCI_Finalize();
    MPI_Finalize();
    return 0;
}
