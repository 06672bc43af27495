#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, ranks, mine = 0, total;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int i = 1 + rank; i <= 100; i += ranks)
        mine += i;
    MPI_Reduce(&mine, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
#ifdef SPEC_OPENMP
    if (rank == 0)
        printf("total %d with OpenMP\n", total);
#endif
    fprintf(stderr, "ranks %d\n", ranks);
    return MPI_Finalize();
}
