// dtq-mpi: `dtq --each`, with the inputs dealt out to the ranks of an MPI job. Only rank 0 reads
// the scripts and the list of inputs, and only it prints.
#include <algorithm>

#include "driver/cli/console_session.h"
#include "driver/cli/parts_choice.h"
#include "driver/cli/program.h"
#include "driver/mpi/harvest.h"
#include "driver/parts/partial_file.h"

namespace dtq::mpi {
namespace {

class MpiCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {scripts_.flags(), events_.trace_flags(), output_.flags(), parts_.flags(),
            events_.reading_flags()};
  }

  void add_word(const std::string& word) override { scripts_.macro_arguments.push_back(word); }

  void validate() const override {
    scripts_.require_script("mpirun -n 8 dtq-mpi -s calls.d traces/");
    events_.validate(scripts_);
    parts_.validate(scripts_, events_);
  }

  int run(Console& console) override {
    const Ranks ranks;
    if (ranks.own() != 0) {
      follow(ranks);
      return 0;
    }
    return lead(ranks, console);
  }

 private:
  struct Orders {
    parts::GatherRequest request;
    std::vector<std::vector<std::string>> hands;
    OutputFile file;
  };

  // An empty message tells a rank that there is nothing to do.
  Orders give_orders(const Ranks& ranks, Console& console) const {
    try {
      Orders orders = {parts_.request(scripts_, events_, output_),
                       deal(parts_.inputs(scripts_, events_), ranks.count()),
                       parts_.open_output(output_, console)};
      // The ranks are the parallelism, unless -j says otherwise.
      orders.request.script.options.insert(orders.request.script.options.begin(), "jobs=1");
      for (int rank = 1; rank < ranks.count(); ++rank) {
        std::string message;
        parts::put_request(message, orders.request.script);
        parts::put_strings(message, orders.hands[rank]);
        Ranks::send(rank, message);
      }
      return orders;
    } catch (const Error&) {
      for (int rank = 1; rank < ranks.count(); ++rank) {
        Ranks::send(rank, "");
      }
      throw;
    }
  }

  int lead(const Ranks& ranks, Console& console) const {
    Orders orders = give_orders(ranks, console);
    Harvest harvest = work_on(orders.request, orders.hands[0]);
    reduce(ranks, harvest);
    if (harvest.failure) {
      console.tell(harvest.failure->first, harvest.failure->second);
      return status::error;
    }
    parts::JoinedOutput output(orders.file, output_.format, messenger_of(console));
    for (const parts::Transcript& transcript : harvest.transcripts) {
      output.add(transcript);
    }
    return parts_.finish(*harvest.state, orders.request.script, output);
  }

  void follow(const Ranks& ranks) const {
    const std::string message = Ranks::receive(0);
    if (message.empty()) {
      return;
    }
    recording::ByteReader in(message);
    parts::GatherRequest request = {parts::take_request(in), events_.origin, output_.format};
    request.script.target = scripts_.target;
    Harvest harvest = work_on(request, parts::take_strings(in));
    reduce(ranks, harvest);
  }

  ScriptChoice scripts_;
  EventChoice events_;
  OutputChoice output_;
  PartsChoice parts_ = {true, "", ""};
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
