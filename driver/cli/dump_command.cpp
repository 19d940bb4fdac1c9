#include "driver/cli/console_session.h"
#include "driver/cli/event_choice.h"
#include "driver/cli/pairing_flag.h"
#include "driver/cli/subcommand.h"
#include "driver/inspect/event_dump.h"
#include "driver/slices/chrome_export.h"

namespace dtq {
namespace {

class DumpCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {scripts_.naming_flags(),
            events_.trace_flags(),
            {"Output",
             {choice_flag("--format", {"text", "json", "chrome"},
                          "a line for each event, or one file that Perfetto's UI opens",
                          [this](std::size_t place) { format_ = static_cast<Format>(place); }),
              pairing_flag(slices_),
              {"-o", "FILE", "append to a file; Chrome's format replaces it", sets(output_path_)}}},
            events_.reading_flags()};
  }

  void add_word(const std::string& word) override { events_.origin.traces.push_back(word); }

  void validate() const override {
    events_.require_trace("dump");
    events_.validate(scripts_);
    if (!slices_.pair_field.empty() && format_ != Format::chrome) {
      throw UsageError("--pair-by goes with `--format chrome`, which has intervals");
    }
  }

  int run(Console& console) override {
    CompileRequest request = scripts_.request();
    ConsoleSession session(events_.origin, console);
    session->trace().discover_all();
    slices_.patterns = patterns_of(*session, std::move(request));
    scripts_.protect(events_.origin.inputs(), output_path_);
    Trace& trace = session->trace();
    OutputFile output = open_output(
        output_path_, console, format_ == Format::chrome ? ResultFormat::json : ResultFormat::text);
    if (format_ == Format::chrome) {
      export_chrome_json(trace, slices_, output);
    } else {
      dump_events(trace, slices_.patterns,
                  format_ == Format::json ? DumpFormat::json : DumpFormat::text, output);
    }
    end_conversion(output, trace.was_stopped(), events_.origin, console);
    return trace.was_stopped() ? status::untrusted : 0;
  }

 private:
  enum class Format : std::uint8_t { text, json, chrome };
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
  SliceRequest slices_;
  Format format_ = Format::text;
};

}  // namespace

SubcommandEntry dump_command() {
  return {
      "dump",
      "[-n DESCRIPTION] [--format FORMAT] TRACE...",
      "print a trace's events",
      {"dtq dump -n 'syscall::openat:' run.dtq", "dtq dump --format chrome run.dtq -o run.json"},
      make_subcommand<DumpCommand>};
}

}  // namespace dtq
