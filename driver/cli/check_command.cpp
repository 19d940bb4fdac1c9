#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "driver/check/gate.h"
#include "driver/check/github_report.h"
#include "driver/check/junit_report.h"
#include "driver/check/markdown_report.h"
#include "driver/check/text_report.h"
#include "driver/cli/console_session.h"
#include "driver/cli/event_choice.h"
#include "driver/cli/output_choice.h"
#include "driver/cli/subcommand.h"
#include "runtime/base/duration.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/base/output/whole_file.h"

namespace dtq {
namespace {

using check::Verdict;

bool is_same_file(const std::string& one, const std::string& other) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  return !one.empty() && !other.empty() && !fs::is_other(one, ignored) &&
         fs::weakly_canonical(fs::absolute(one, ignored), ignored) ==
             fs::weakly_canonical(fs::absolute(other, ignored), ignored);
}

class CheckCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {verdict_flags(),  report_flags(),  output_.flags(),
            scripts_.flags(), events_.flags(), events_.reading_flags()};
  }

  void add_word(const std::string& word) override { scripts_.macro_arguments.push_back(word); }

  void validate() const override {
    scripts_.require_script("dtq check -s no_network -c ./app");
    events_.validate(scripts_);
    if (terms_.baseline_path.empty() && (terms_.updates_baseline || has_tolerance_)) {
      throw UsageError("--update-baseline and --tolerance need --baseline FILE");
    }
    require_separate_files();
  }

  int run(Console& console) override {
    for (const std::string& path :
         {terms_.recording_path, junit_path_, markdown_path_, output_.path}) {
      scripts_.protect(events_.origin.inputs(), path);
    }
    for (const std::string& path : {junit_path_, markdown_path_}) {
      if (!path.empty()) {
        require_writable(path);
      }
    }
    OutputFile output = open_output(output_.path, console, output_.format);
    tell_runner(pause_.begin);
    const Verdict verdict = reach_verdict(output, console);
    console.tell(Severity::diagnostic, check::text_report(verdict));
    return publish(verdict, output, console) || verdict.status() != 0 ? verdict.status()
                                                                      : status::error;
  }

 private:
  using Text = const std::string&;

  FlagGroup verdict_flags() {
    return {"The verdict",
            {{"--allow", "LIST",
              "what is expected, and fails no check: lost-events, damaged-input, faults, "
              "truncated-values, no-events, no-events=SCRIPT, early-exit, timeout, "
              "command-failure, other-source",
              [this](Text value) { terms_.allowances.add(value); }},
             {"--timeout", "TIME", "end the run, and the command, after a time such as 30s",
              [this](Text value) { set_timeout(value); }},
             {"--baseline", "FILE", "hold the aggregations to the numbers in a file",
              sets_path(terms_.baseline_path)},
             {"--update-baseline", "", "write that file, if the run can be trusted",
              sets(terms_.updates_baseline)},
             {"--tolerance", "AMOUNT",
              "how far they may be off: 5, 2ms, 10%, +10% for growth only, or any. @NAME=AMOUNT is "
              "for one aggregation",
              [this](Text value) {
                terms_.tolerances.add(value);
                has_tolerance_ = true;
              }}}};
  }

  FlagGroup report_flags() {
    return {"Reports",
            {{"--junit", "FILE", "write the verdict as JUnit XML", sets_path(junit_path_)},
             {"--markdown", "FILE", "write it as Markdown", sets_path(markdown_path_)},
             {"--github", "", "in GitHub Actions: annotate failures, and add to the job's summary",
              sets(is_for_github_)},
             {"--save", "FILE", "if the check fails, keep a recording of the run",
              sets_path(terms_.recording_path)}}};
  }

  // An unset variable in `--baseline "$FILE"` must not turn the comparison off.
  static std::function<void(Text)> sets_path(std::string& path) {
    return [&path](Text value) {
      if (value.empty() || value == "-") {
        throw Error(fmt::format("a file's name is needed here, not `{}`", value));
      }
      path = value;
    };
  }

  void set_timeout(Text value) {
    const std::optional<Time> time = parse_duration(value);
    if (time.value_or(0) == 0) {
      throw Error(fmt::format("--timeout takes a time such as 30s or 5m, not `{}`", value));
    }
    terms_.timeout = std::chrono::nanoseconds(*time);
  }

  void require_separate_files() const {
    std::vector<std::string> used = events_.origin.traces;
    for (const ScriptChoice::Script& script : scripts_.scripts) {
      used.push_back(script.last_part ? "" : script.argument);
    }
    for (const std::string& path :
         {terms_.baseline_path, terms_.recording_path, junit_path_, markdown_path_, output_.path}) {
      if (std::ranges::any_of(used, [&](Text other) { return is_same_file(path, other); })) {
        throw UsageError(fmt::format("{} is named twice, and would be overwritten", path));
      }
      used.push_back(path);
    }
  }

  Verdict reach_verdict(OutputFile& output, Console& console) const {
    StopRequest stop;
    const StopOnSignal signals(stop);
    // Failures are told at the end, together. Only the compiler's messages, which do not quote the
    // trace, may have several lines.
    const Messenger messenger = [&console](Severity severity, std::string_view text) {
      if (severity != Severity::failure) {
        console.tell(severity, check::without_workflow_commands(severity == Severity::diagnostic
                                                                    ? std::string(text)
                                                                    : visible(text)));
      }
    };
    start_progress(events_.origin, console);
    return check::run_check(output_.shield(events_.origin), [this] { return scripts_.request(); },
                            terms_,
                            {stop, messenger, output, output_.format,
                             [&console](std::uint64_t events) { console.set_events(events); }});
  }

  // GitHub's runner reads both streams. If it has gone, the run itself will find that out.
  void tell_runner(std::string_view commands) const {
    if (is_for_github_) {
      const bool is_taken = output_.format != ResultFormat::text && output_.path.empty();
      std::FILE* stream = is_taken ? stderr : stdout;
      std::fwrite(commands.data(), 1, commands.size(), stream);
      std::fflush(stream);
    }
  }

  // Whether all reports could be written. A reader that has gone does not change the status.
  bool publish(const Verdict& verdict, OutputFile& output, Console& console) const {
    bool is_whole = true;
    const auto attempt = [&](bool is_wanted, const auto& write) {
      try {
        is_wanted ? write() : void();
      } catch (const OutputClosed&) {
        return;
      } catch (const Error& error) {
        console.tell(Severity::error, error.what());
        is_whole = false;
      }
    };
    const char* summary = std::getenv("GITHUB_STEP_SUMMARY");
    attempt(true, [&] { output.commit(); });
    attempt(!junit_path_.empty(), [&] { replace_file(junit_path_, junit_report(verdict)); });
    attempt(!markdown_path_.empty(),
            [&] { replace_file(markdown_path_, markdown_report(verdict)); });
    attempt(is_for_github_ && summary != nullptr && *summary != '\0',
            [&] { print(summary, console, markdown_report(verdict)); });
    tell_runner(pause_.end + github_annotations(verdict));
    return is_whole;
  }

  ScriptChoice scripts_;
  EventChoice events_;
  check::Terms terms_;
  bool has_tolerance_ = false;
  OutputChoice output_;
  std::string junit_path_;
  std::string markdown_path_;
  bool is_for_github_ = false;
  check::CommandPause pause_ = check::make_command_pause();
};

}  // namespace

SubcommandEntry check_command() {
  return {"check",
          "[FLAGS] -s SCRIPT... EVENTS [NAME=VALUE]...",
          "pass or fail a run by its assertions and a baseline, as a gate in CI",
          {"dtq check -s no_network -s no_fd_leaks -c ./app --junit checks.xml",
           "dtq check -s syscall_budget -c ./app --baseline app.baseline --tolerance 10%"},
          make_subcommand<CheckCommand>};
}

}  // namespace dtq
