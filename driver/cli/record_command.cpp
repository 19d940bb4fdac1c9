#include <fcntl.h>

#include <algorithm>

#include "driver/cli/console_session.h"
#include "driver/cli/event_choice.h"
#include "driver/cli/extras_flags.h"
#include "driver/cli/subcommand.h"
#include "driver/record/recording_run.h"

namespace dtq {
namespace {

class RecordCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {{"Recording",
             {{"-o", "FILE", "the .dtq file, or - for standard output", sets(recording_.path)},
              {"--force", "", "replace the file if it exists", sets(recording_.may_overwrite)},
              {"--compression", "LEVEL", "zstd's level from 1 to 19, or 0 for none; 3 by default",
               [this](const std::string& value) {
                 recording_.compression = parse_number(value, 19, "--compression takes 0 to 19");
               }}}},
            extras_flags(extras_),
            events_.flags(),
            scripts_.flags(),
            events_.reading_flags()};
  }

  void add_word(const std::string& word) override { scripts_.macro_arguments.push_back(word); }

  void validate() const override {
    events_.validate(scripts_);
    if (recording_.path.empty()) {
      throw UsageError("`dtq record` needs -o FILE, or `-o -` for standard output");
    }
    if (is_default_recording() && !events_.has_live_target()) {
      throw UsageError("say what to record: -c COMMAND, -p PID, --all or -r TRACE");
    }
    if (has_any(extras_) && !is_default_recording()) {
      throw UsageError(
          "--stacks, --samples and --probes add to the default recording of running processes; a "
          "script records what it needs, and -r all that there is");
    }
  }

  int run(Console& console) override {
    scripts_.protect({}, recording_.path);
    const CompileRequest request = scripts_.request();
    ConsoleSession session(recorded(events_.origin, recording_, !request.scripts.empty()), console);
    int status = 0;
    if (request.scripts.empty()) {
      record_without_script(*session, request, extras_);
    } else {
      compile_for_recording(*session, request);
      status = run_script(session);
    }
    return std::max(status, session->trace().was_stopped() ? status::untrusted : 0);
  }

 private:
  int run_script(ConsoleSession& session) const {
    const OutputFile output =
        recording_.path == "-"
            ? OutputFile(FileDescriptor(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)), "standard error")
            : OutputFile("");
    try {
      return status_of(session.run(output, ResultFormat::text));
    } catch (const OutputClosed&) {
      return recording_.path == "-" || session->trace().info().is_live ? 0 : status::untrusted;
    }
  }

  bool is_default_recording() const {
    return scripts_.scripts.empty() && events_.origin.traces.empty();
  }

  ScriptChoice scripts_;
  EventChoice events_;
  RecordingOptions recording_;
  RecordingExtras extras_;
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
