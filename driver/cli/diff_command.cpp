#include <algorithm>
#include <set>

#include "driver/check/difference.h"
#include "driver/check/final_figures.h"
#include "driver/check/json_report.h"
#include "driver/cli/console_session.h"
#include "driver/cli/event_choice.h"
#include "driver/cli/subcommand.h"
#include "driver/formats/result_writer.h"

namespace dtq {
namespace {

// A message must say which of the traces it is about.
std::string labelled(std::string_view trace, std::string_view text) {
  return text.starts_with(fmt::format("{}:", trace)) ? std::string(text)
                                                     : fmt::format("{}: {}", trace, text);
}

class DiffCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    FlagGroup window = {"Both traces", events_.trace_flags().flags};
    std::erase_if(window.flags, [](const Flag& flag) {
      return flag.spelling != "--from" && flag.spelling != "--to";
    });
    return {
        {"Output",
         {choice_flag("--format", {"text", "json", "csv"}, "text, JSON Lines, or one table",
                      [this](std::size_t place) { format_ = static_cast<ResultFormat>(place); }),
          {"--changed", "", "leave out what is the same in both", sets(only_changed_)},
          {"-o", "FILE", "append text to a file; any other format replaces it",
           sets(output_path_)}}},
        scripts_.flags(),
        window,
        events_.reading_flags()};
  }

  void add_word(const std::string& word) override {
    (events_.origin.traces.size() < 2 ? events_.origin.traces : scripts_.macro_arguments)
        .push_back(word);
  }

  void validate() const override {
    scripts_.require_script("dtq diff -s SCRIPT OLD NEW");
    if (events_.origin.traces.size() < 2) {
      throw UsageError("`dtq diff` needs two traces: the old one, and then the new one");
    }
    events_.validate(scripts_);
  }

  int run(Console& console) override {
    scripts_.protect(events_.origin.inputs(), output_path_);
    const CompileRequest request = scripts_.request();
    StopRequest stop;
    const StopOnSignal signals(stop);
    start_progress(events_.origin, console);
    const check::Snapshot before = measure(events_.origin.traces[0], request, stop, console);
    const check::Snapshot after = measure(events_.origin.traces[1], request, stop, console);
    if (std::ranges::none_of(before, [&](const auto& one) { return after.contains(one.first); })) {
      throw Error("the script has no aggregation to compare");
    }
    for (const std::string& name : shortened_) {
      if (before.contains(name) && after.contains(name)) {
        console.tell(Severity::warning, check::shortening_warning(name));
      }
    }
    const std::vector<check::Difference> differences =
        check::find_differences(before, after, only_changed_);
    if (differences.empty()) {
      console.tell(Severity::note, only_changed_ ? "nothing has changed"
                                                 : "both traces leave all aggregations empty");
    }
    print(output_path_, console, render(differences), format_);
    if (has_failures_) {
      return status::failed_check;
    }
    return std::ranges::any_of(doubts_, &Doubt::is_limit) ? status::untrusted : 0;
  }

 private:
  std::string render(const std::vector<check::Difference>& differences) const {
    if (format_ == ResultFormat::json) {
      return check::diff_json(differences, doubts_);
    }
    return format_ == ResultFormat::csv ? check::diff_csv(differences, most_keys_)
                                        : check::diff_text(differences);
  }
  check::Snapshot measure(const std::string& path, CompileRequest request, const StopRequest& stop,
                          Console& console) {
    const std::string name = path == "-" ? "standard input" : path;
    const Messenger messenger = [&](Severity severity, std::string_view text) {
      console.tell(severity,
                   severity == Severity::diagnostic ? std::string(text) : labelled(name, text));
    };
    EventOrigin origin = events_.origin;
    origin.traces = {path};
    Session session(std::move(origin), stop, messenger);
    session.trace().watch([&console](std::uint64_t events) { console.set_events(events); });
    check::Survey survey;
    request.review = [&](const tree::Script& tree, CapturePlan& /*plan*/) {
      survey = check::survey_scripts(tree, session.catalogue());
    };
    try {
      session.compile(std::move(request));
    } catch (const CompileError&) {
      messenger(Severity::note, "the script cannot be run on this trace");
      throw;
    }

    OutputFile output = OutputFile::nowhere();
    check::FinalFigures figures(survey, nullptr);
    Result result = session.run({output, &figures, true});
    if (stop.is_raised()) {
      throw Error("interrupted; a part of one trace is not compared with the other");
    }
    has_failures_ |= result.has_failures();
    shortened_.merge(survey.shortened);
    check::FinalFigures::Totals totals = figures.totals(std::move(result.aggregations));
    for (const std::string& aggregation : totals.piecemeal) {
      messenger(Severity::warning,
                fmt::format("@{} is reset during the run, so it has no total and is "
                            "left out",
                            aggregation));
    }
    for (const Doubt& doubt : result.doubts) {
      doubts_.push_back({doubt.kind, labelled(name, doubt.text), doubt.is_limit});
    }
    for (const AggregationSpec& spec : session.program().aggregations) {
      most_keys_ = std::max(most_keys_, spec.keys.size());
    }
    return std::move(totals.snapshot);
  }

  ScriptChoice scripts_;
  EventChoice events_;
  std::string output_path_;
  ResultFormat format_ = ResultFormat::text;
  bool only_changed_ = false;

  // Of both runs.
  std::vector<Doubt> doubts_;
  std::set<std::string> shortened_;
  std::size_t most_keys_ = 0;
  bool has_failures_ = false;
};

}  // namespace

SubcommandEntry diff_command() {
  return {"diff",
          "[FLAGS] -n TEXT | -s SCRIPT OLD NEW [NAME=VALUE]...",
          "compare what one script finds in two traces",
          {"dtq diff -s syscall_budget before.dtq after.dtq",
           "dtq diff -n 'syscall::write:entry { @ = quantize(arg2); }' old.strace new.strace"},
          make_subcommand<DiffCommand>};
}

}  // namespace dtq
