#include "driver/cli/console_session.h"
#include "driver/cli/event_choice.h"
#include "driver/cli/subcommand.h"
#include "driver/event_dump.h"

namespace dtq {
namespace {

class DumpCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {
        scripts_.naming_flags(),
        events_.trace_flags(),
        {"Output",
         {choice_flag("--format", {"text", "json"}, "how to print each event",
                      [this](std::size_t place) { format_ = static_cast<OutputFormat>(place); }),
          {"-o", "FILE", "append to a file", sets(output_path_)}}},
        events_.reading_flags()};
  }

  void add_word(const std::string& word) override { events_.origin.traces.push_back(word); }

  void validate() const override {
    events_.require_trace("dump");
    events_.validate(scripts_);
  }

  int run(Console& console) override {
    CompileRequest request = scripts_.request();
    ConsoleSession session(events_.origin, console);
    session->trace().discover_all();
    const std::vector<ProbeName> patterns = patterns_of(*session, std::move(request));
    OutputFile output = open_output(output_path_, console);
    dump_events(session->trace(), patterns, format_, output);
    return 0;
  }

 private:
  static std::vector<ProbeName> patterns_of(Session& session, CompileRequest request) {
    if (request.scripts.empty()) {
      return {ProbeName()};
    }
    for (const ScriptText& script : request.scripts) {
      if (script.text.find_first_of("{/") != std::string::npos) {
        throw UsageError("`dtq dump` takes probe descriptions only, with no predicate or action");
      }
    }
    request.skips_code = true;
    session.compile(std::move(request));
    std::vector<ProbeName> patterns;
    for (const Enabling& enabling : session.program().plan.enablings) {
      patterns.push_back(enabling.pattern);
    }
    return patterns;
  }

  ScriptChoice scripts_;
  EventChoice events_;
  std::string output_path_;
  OutputFormat format_ = OutputFormat::text;
};

}  // namespace

SubcommandEntry dump_command() {
  return {"dump",
          "[-n DESCRIPTION] [--format FORMAT] TRACE...",
          "print a trace's events",
          {"dtq dump -n 'syscall::openat:' run.dtq"},
          make_subcommand<DumpCommand>};
}

}  // namespace dtq
