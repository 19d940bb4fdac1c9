// Two ranks exchange messages of known sizes. It exits with 1 if the data come out wrong.
#include <mpi.h>

int main(int argc, char** argv) {
  int rank = 0;
  double data[10] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  // In this one the ranks are the other way round.
  MPI_Comm mirror;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &mirror);
  if (rank == 0) {
    data[2] = 7;
    MPI_Send(data, 3, MPI_DOUBLE, 0, 42, mirror);
  } else {
    MPI_Recv(data, 10, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, mirror, MPI_STATUS_IGNORE);
  }

  int ranks[2] = {rank, rank};
  if (rank == 0) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that constant is such a cast.
    MPI_Gather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, ranks, 1, MPI_INT, 0, MPI_COMM_WORLD);
  } else {
    MPI_Gather(&rank, 1, MPI_INT, NULL, 0, MPI_DATATYPE_NULL, 0, MPI_COMM_WORLD);
  }
  double sum = 0;
  MPI_Allreduce(&data[2], &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  return sum == 14 && ranks[1] == 1 ? 0 : 1;
}
