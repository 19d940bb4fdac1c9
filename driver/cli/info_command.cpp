#include "driver/cli/choices.h"

namespace dtq {
namespace {

class InfoCommand final : public QueryingCommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {events_.trace_flags(),
            {"Output", {{"-o", "FILE", "append to a file", sets(output_path_)}}},
            events_.reading_flags()};
  }

  void add_word(const std::string& word) override { events_.traces.push_back(word); }

 private:
  void ask(Query& query) override { query.info(); }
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
