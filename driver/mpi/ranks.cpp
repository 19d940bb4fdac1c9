#include "driver/mpi/ranks.h"

#include <mpi.h>

#include <chrono>
#include <thread>

namespace dtq::mpi {
namespace {

// MPI counts in ints. A shorter piece, which may be empty, ends a message.
constexpr int piece_bytes = 1 << 30;

// MPI's own wait spins, and would take a processor from a rank that still has work.
MPI_Status wait_for_message(int from) {
  MPI_Status status;
  int has_come = 0;
  while (MPI_Iprobe(from, 0, MPI_COMM_WORLD, &has_come, &status), has_come == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return status;
}

}  // namespace

Ranks::Ranks() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &own_);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);
}

Ranks::~Ranks() {
  MPI_Finalize();
}

void Ranks::send(int to, std::string_view message) {
  for (int size = piece_bytes; size == piece_bytes; message.remove_prefix(size)) {
    size = static_cast<int>(message.substr(0, piece_bytes).size());
    MPI_Send(message.data(), size, MPI_BYTE, to, 0, MPI_COMM_WORLD);
  }
}

std::string Ranks::receive(int from) {
  std::string message;
  for (int size = piece_bytes; size == piece_bytes;) {
    const MPI_Status status = wait_for_message(from);
    MPI_Get_count(&status, MPI_BYTE, &size);
    message.resize(message.size() + size);
    MPI_Recv(message.data() + message.size() - size, size, MPI_BYTE, from, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
  return message;
}

}  // namespace dtq::mpi
