

#include "driver/cli/choices.h"

namespace dtq {
namespace {

class RecordCommand final : public QueryingCommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {{"Recording",
             {{"-o", "FILE", "the .dtq file, or - for standard output", sets(recording_.path)},
              {"--force", "", "replace the file if it exists", sets(recording_.may_overwrite)},
              {"--compression", "LEVEL", "zstd's level from 1 to 19, or 0 for none; 3 by default",
               [this](const std::string& value) {
                 recording_.compression = parse_number(value, 19, "--compression takes 0 to 19");
               }}}},
            extras_flags(),
            events_.flags(),
            scripts_.flags(),
            events_.reading_flags()};
  }

  void validate() const override {
    QueryingCommand::validate();
    if (recording_.path.empty()) {
      throw UsageError("`dtq record` needs -o FILE, or `-o -` for standard output");
    }
    if (scripts_.list.empty() && events_.traces.empty() && !events_.live) {
      throw UsageError("say what to record: -c COMMAND, -p PID, --all or -r TRACE");
    }
  }

 private:
  void ask(Query& query) override {
    recording_.extras = extras_;
    query.record(recording_);
    query.compile(scripts_);
    query.run();
  }

  RecordingFile recording_;
};

}  // namespace

SubcommandEntry record_command() {
  return {"record",
          "-o FILE [-n TEXT | -s SCRIPT] EVENTS",
          "keep events in a .dtq file, or convert and merge traces into one",
          {"dtq record -o run.dtq -c ./app", "dtq record -o both.dtq -r perf.data -r app.jsonl"},
          make_subcommand<RecordCommand>};
}

}  // namespace dtq
