#include <fcntl.h>

#include "driver/cli/console_session.h"
#include "driver/cli/event_choice.h"
#include "driver/cli/extras_flags.h"
#include "driver/cli/subcommand.h"
#include "driver/default_recording.h"
#include "driver/open_plan.h"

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
          "script "
          "records what it needs, and -r all that there is");
    }
  }

  int run(Console& console) override {
    const CompileRequest request = scripts_.request();
    ConsoleSession session(origin(), console);
    if (request.scripts.empty()) {
      record_all(*session, request);
      return 0;
    }
    session->compile(request);
    const OutputFile output =
        recording_.path == "-"
            ? OutputFile(FileDescriptor(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)), "standard error")
            : OutputFile("");
    return status_of(session.run(output, ResultFormat::text));
  }

 private:
  bool is_default_recording() const {
    return scripts_.scripts.empty() && events_.origin.traces.empty();
  }

  EventOrigin origin() const {
    EventOrigin origin = events_.origin;
    origin.recording = recording_;
    if (recording_.path == "-") {
      origin.live.command_output = STDERR_FILENO;
    }
    if (!scripts_.scripts.empty()) {
      origin.recording->advice = {
          {"", "it has only what its script needed; record again with a script that uses this"}};
    } else if (is_default_recording()) {
      origin.recording->advice = default_recording_advice();
    }
    return origin;
  }

  void record_all(Session& session, const CompileRequest& request) const {
    Trace& trace = session.trace();
    if (trace.info().is_live) {
      trace.start(plan_default_recording(session, request, extras_));
    } else {
      trace.discover_all(request.options);
      trace.start(make_open_plan(trace.catalogue(), {{}}));
    }
    trace.read([](const Batch& /*batch*/) {});
    trace.finish();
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
