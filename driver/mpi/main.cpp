// dtq-mpi: `dtq --each`, with the inputs dealt out to the ranks of an MPI job. Only rank 0 reads
// the scripts and the list of inputs, and only it prints. A failure of MPI ends them all.
#include <mpi.h>

#include <thread>

#include "driver/cli/choices.h"
#include "driver/cli/command_line.h"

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

void send(int to, std::string_view message) {
  for (int size = piece_bytes; size == piece_bytes; message.remove_prefix(size)) {
    size = static_cast<int>(message.substr(0, piece_bytes).size());
    MPI_Send(message.data(), size, MPI_BYTE, to, 0, MPI_COMM_WORLD);
  }
}

std::string receive(int from) {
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

// The processes of the job, while this exists.
class Ranks : public Team {
 public:
  Ranks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    receive = mpi::receive;
    send = [this](int to, std::string_view message) {
      has_sent_ = true;
      mpi::send(to, message);
    };
  }
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  ~Ranks() {
    for (int rank = 1; own == 0 && !has_sent_ && rank < count; ++rank) {
      mpi::send(rank, "");  // there is nothing to do
    }
    MPI_Finalize();
  }

 private:
  bool has_sent_ = false;
};

class MpiCommand final : public PartsCommand {
 public:
  MpiCommand() { takes_each_ = true; }

  std::vector<FlagGroup> flags() override {
    return {scripts_.flags(), events_.trace_flags(), output_flags(), parts_flags(),
            events_.reading_flags()};
  }

  void validate() const override {
    scripts_.require_script("mpirun -n 8 dtq-mpi -s calls.d traces/");
    PartsCommand::validate();
  }

  int run(Console& console) override {
    const Ranks ranks;
    team_ = ranks;
    return PartsCommand::run(console);
  }

 private:
  Events events() const override {
    return team_.own == 0 ? PartsCommand::events() : events_.events(events_.traces);
  }
  bool can_stop_early() const override { return false; }
  void ask(Query& query) override { run_in_parts(query, team_); }

  Team team_;
};

SubcommandEntry mpi_command() {
  return {"-mpi",
          "[FLAGS] -n TEXT | -s SCRIPT [NAME=VALUE]... TRACE...",
          "run a script on each of many traces, over the ranks of an MPI job",
          {"mpirun -n 8 dtq-mpi -s calls.d traces/"},
          make_subcommand<MpiCommand>};
}

}  // namespace
}  // namespace dtq::mpi

int main(int argc, char** argv) {
  return dtq::run_program(
      [&] { return dtq::parse_command_line(dtq::mpi::mpi_command(), {argv + 1, argv + argc}); });
}
