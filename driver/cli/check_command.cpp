#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "driver/cli/choices.h"
#include "runtime/base/duration.h"
#include "runtime/base/output/output_file.h"

namespace dtq {
namespace {

class CheckCommand final : public QueryingCommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {verdict_flags(),  report_flags(),  output_flags(),
            scripts_.flags(), events_.flags(), events_.reading_flags()};
  }

  void validate() const override {
    scripts_.require_script("dtq check -s no_network -c ./app");
    QueryingCommand::validate();
  }

  int run(Console& console) override {
    const int status = QueryingCommand::run(console);
    return add_to_summary(console) || status != 0 ? status : status::error;
  }

 private:
  using Text = const std::string&;

  FlagGroup verdict_flags() {
    return {"The verdict",
            {{"--allow", "LIST",
              "what is expected, and fails no check: lost-events, damaged-input, faults, "
              "truncated-values, no-events, no-events=SCRIPT, early-exit, timeout, "
              "command-failure, other-source",
              adds(terms_.allowed)},
             {"--timeout", "TIME", "end the run, and the command, after a time such as 30s",
              [this](Text value) { set_timeout(value); }},
             {"--baseline", "FILE", "hold the aggregations and tables to the numbers in a file",
              sets_path(terms_.baseline)},
             {"--update-baseline", "", "write that file, if the run can be trusted",
              sets(terms_.updates_baseline)},
             {"--runs", "N",
              "run the command N times, such as 5, and fail only for a change that stands out from "
              "their spread",
              [this](Text value) {
                terms_.runs = parse_number(value, INT32_MAX, "--runs takes a number");
              }},
             {"--tolerance", "AMOUNT",
              "how far they may be off: 5, 2ms, 10%, +10% for growth only, or any. @NAME=AMOUNT is "
              "for one aggregation, and TABLE.COLUMN=AMOUNT for one column",
              adds(terms_.tolerances)}}};
  }

  FlagGroup report_flags() {
    return {"Reports",
            {{"--junit", "FILE", "write the verdict as JUnit XML", sets_path(terms_.junit)},
             {"--markdown", "FILE", "write it as Markdown", sets_path(terms_.markdown)},
             {"--github", "", "in GitHub Actions: annotate failures, and add to the job's summary",
              sets(is_for_github_)},
             {"--save", "FILE", "if the check fails, keep a recording of the run",
              sets_path(terms_.recording)}}};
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

  // GitHub's runner obeys no command in the output until it sees a token, which a trace cannot
  // know.
  void ask(Query& query) override {
    std::random_device random;
    const std::string token =
        fmt::format("dtq-{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
    // What comes last may have no line end.
    const std::string resume = fmt::format("\n::{}::\n", token);
    tell_runner(fmt::format("::stop-commands::{}\n", token));
    try {
      verdict_ = query.check(scripts_, terms_);
    } catch (const Error&) {
      tell_runner(resume);
      throw;
    }
    tell_runner(resume + verdict_.github);
  }

  // GitHub's runner reads both streams. If it has gone, the run itself will find that out.
  void tell_runner(std::string_view commands) const {
    if (is_for_github_) {
      const bool is_taken = format_ != ResultFormat::text && output_path_.empty();
      std::FILE* stream = is_taken ? stderr : stdout;
      std::fwrite(commands.data(), 1, commands.size(), stream);
      std::fflush(stream);
    }
  }

  // False if that fails. A reader that has gone does not change the status.
  bool add_to_summary(Console& console) const {
    try {
      const char* summary = std::getenv("GITHUB_STEP_SUMMARY");
      if (is_for_github_ && summary != nullptr && *summary != '\0') {
        print(verdict_.markdown, summary);
      }
    } catch (const OutputClosed&) {
      return true;
    } catch (const Error& error) {
      console.tell(Severity::error, error.what());
      return false;
    }
    return true;
  }

  CheckTerms terms_;
  bool is_for_github_ = false;
  CheckResult verdict_;
};

}  // namespace

SubcommandEntry check_command() {
  return {"check",
          "[FLAGS] -s SCRIPT... EVENTS [NAME=VALUE]...",
          "pass or fail a run by its assertions and a baseline, as a gate in CI",
          {"dtq check -s no_network -s no_fd_leaks -c ./app --junit checks.xml",
           "dtq check -s syscall_budget -c ./app --baseline app.baseline --tolerance 10%",
           "dtq check -s latency_budget -c ./app --baseline times.baseline --runs 5"},
          make_subcommand<CheckCommand>};
}

}  // namespace dtq
