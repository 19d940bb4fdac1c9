#include "driver/cli/console_session.h"
#include "driver/cli/event_choice.h"
#include "driver/cli/subcommand.h"
#include "driver/inspect/trace_summary.h"
#include "runtime/base/output/whole_file.h"

namespace dtq {
namespace {

class InfoCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {events_.trace_flags(),
            {"Output", {{"-o", "FILE", "append to a file", sets(output_path_)}}},
            events_.reading_flags()};
  }

  void add_word(const std::string& word) override { events_.origin.traces.push_back(word); }

  void validate() const override {
    events_.require_trace("info");
    events_.validate();
  }

  int run(Console& console) override {
    refuse_to_overwrite(events_.origin.traces, output_path_);
    ConsoleSession session(events_.origin, console);
    print(output_path_, console, summarise_trace(session->trace()));
    return 0;
  }

 private:
  EventChoice events_;
  std::string output_path_;
};

}  // namespace

SubcommandEntry info_command() {
  return {"info",
          "TRACE...",
          "tell a trace's format, time span, processes, probes and losses",
          {"dtq info run.dtq"},
          make_subcommand<InfoCommand>};
}

}  // namespace dtq
