#define OMPI_SKIP_MPICXX
#include <iostream>
#include <mpi.h>

int main() {
    MPI_Init(nullptr, nullptr);
    int rank, ranks, total = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int i = 100 - rank; i > 0; i -= ranks)
        total += i;
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) {
        std::cout << "total " << total << " with OpenMP\n";
        std::cerr << "ranks " << ranks << "\n";
    }
    return MPI_Finalize();
}
