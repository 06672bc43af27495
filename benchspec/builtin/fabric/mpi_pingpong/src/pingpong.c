/* Ping-pong between the first rank and the last, which launchers put on
 * different nodes if there are several. Latency is half a round trip.
 *
 *     mpi_pingpong LARGEST_BYTES ROUND_TRIPS
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TAG = 1, FULL_TRIPS_UP_TO = 32768, FEWEST_TRIPS = 10, MOST = 1 << 29 };

static unsigned char pattern(int size, int i)
{
    return (unsigned char)(1 + (size % 251 + i) % 251);
}

/* The far end returns what it got, so one look at the echo checks both directions. */
static void bounce(int leads, int peer, unsigned char *sent, unsigned char *echo, int size, int trips)
{
    for (int i = 0; i < trips; i++) {
        if (leads)
            MPI_Send(sent, size, MPI_BYTE, peer, TAG, MPI_COMM_WORLD);
        MPI_Recv(echo, size, MPI_BYTE, peer, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (!leads)
            MPI_Send(echo, size, MPI_BYTE, peer, TAG, MPI_COMM_WORLD);
    }
}

/* Large messages make fewer trips, so that each size takes about as long. */
static int trips_for(int size, int trips)
{
    if (size <= FULL_TRIPS_UP_TO)
        return trips;
    trips /= size / FULL_TRIPS_UP_TO;
    return trips < FEWEST_TRIPS ? FEWEST_TRIPS : trips;
}

static void name_hosts(int leads, int peer)
{
    char mine[MPI_MAX_PROCESSOR_NAME] = "", theirs[MPI_MAX_PROCESSOR_NAME] = "";
    int length;
    MPI_Get_processor_name(mine, &length);
    MPI_Sendrecv(mine, MPI_MAX_PROCESSOR_NAME, MPI_CHAR, peer, TAG, theirs, MPI_MAX_PROCESSOR_NAME, MPI_CHAR, peer, TAG,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (leads)
        printf("# Between rank 0 on %s and rank %d on %s\n", mine, peer, theirs);
}

static void measure(int leads, int peer, int largest, int small_trips)
{
    unsigned char *sent = malloc(largest), *echo = malloc(largest);
    int wrong = 0;
    if (!sent || !echo) {
        fprintf(stderr, "mpi_pingpong: no memory for messages of %d bytes\n", largest);
        MPI_Abort(MPI_COMM_WORLD, 1);
        return;
    }
    name_hosts(leads, peer);
    if (leads)
        printf("%10s %10s %14s %18s\n", "bytes", "trips", "latency[us]", "bandwidth[MB/s]");
    for (int size = 1; size <= largest; size *= 2) {
        int trips = trips_for(size, small_trips);
        for (int i = 0; i < size; i++)
            sent[i] = pattern(size, i);
        bounce(leads, peer, sent, echo, size, trips / 10 + 1);
        /* What the warm-up left must not pass for what the timed trips bring. */
        memset(echo, 0, size);
        bounce(leads, peer, sent, echo, 0, 1);

        double start = MPI_Wtime();
        bounce(leads, peer, sent, echo, size, trips);
        double microseconds = (MPI_Wtime() - start) * 1e6 / (2.0 * trips);

        if (leads && memcmp(sent, echo, size) != 0) {
            printf("FAILED: the message of %d bytes came back changed\n", size);
            wrong = 1;
        } else if (leads) {
            printf("%10d %10d %14.3f %18.4f\n", size, trips, microseconds, size / microseconds);
        }
    }
    if (leads && !wrong)
        puts("PASSED");
    free(sent);
    free(echo);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long largest = argc == 3 ? atol(argv[1]) : 0, trips = argc == 3 ? atol(argv[2]) : 0;

    if (rank == 0)
        printf("# Ranks: %d\n", ranks);
    if (ranks < 2 || largest < 1 || largest > MOST || trips < 1 || trips > MOST) {
        if (rank == 0)
            puts("FAILED: this needs two ranks or more, the largest size and the number of round trips");
    } else if (rank == 0 || rank == ranks - 1) {
        measure(rank == 0, ranks - 1 - rank, (int)largest, (int)trips);
    }
    fflush(stdout);
    MPI_Finalize();
    return 0;
}
