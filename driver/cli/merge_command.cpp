#include "driver/cli/choices.h"

namespace dtq {
namespace {

class MergeCommand final : public QueryingCommand {
 public:
  std::vector<FlagGroup> flags() override {
    FlagGroup output = output_flags();
    output.flags.push_back(partial_flag());
    return {output, scripts_.flags()};
  }

  void add_word(const std::string& word) override { events_.traces.push_back(word); }

 private:
  // Half a merge is no use.
  bool can_stop_early() const override { return false; }
  void ask(Query& query) override { query.merge(scripts_, partial_path_); }
};

}  // namespace

SubcommandEntry merge_command() {
  return {"merge",
          "[FLAGS] PART...",
          "join the files of --partial, and run their script's END",
          {"dtq -s calls.d --each --partial 1.part monday/", "dtq merge *.part"},
          make_subcommand<MergeCommand>};
}

}  // namespace dtq
