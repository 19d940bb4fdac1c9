#include "driver/check/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

#include "runtime/base/spelling.h"
#include "runtime/engine/assertions.h"

namespace dtq::check {
namespace {

using Kind = Finding::Kind;

// The finding has the line, so END need not be named beside a message.
std::string describe_briefly(const Failure& failure) {
  const bool is_told = !failure.message.empty() && failure.operands.empty();
  return is_told && failure.first.probe == "dtrace:::END" ? failure.message : describe(failure);
}

Finding judge_assertion(const Assertion& assertion) {
  Finding finding = {Kind::assertion, assertion.name, assertion.file, assertion.line};
  if (assertion.check_count == 0 && assertion.condition != "0") {
    finding.summary = fmt::format("assertion `{}` was never reached", assertion.condition);
  }
  if (assertion.failure_count == 0) {
    return finding;
  }
  finding.fail(
      status::failed_check,
      fmt::format(
          "assertion `{}` failed{}",
          assertion.condition == "0" ? assertion.name : assertion.condition,
          assertion.failure_count > 1 ? " " + counted(assertion.failure_count, "time") : ""));
  for (const Failure& failure : assertion.failures) {
    finding.details.push_back(
        describe_briefly(failure) +
        (failure.count > 1 ? fmt::format(", and {} more like it", failure.count - 1) : ""));
  }
  return finding;
}

std::string describe_end(const CommandEnd& end) {
  if (end.signal == 0) {
    return fmt::format("the command exited with status {}", end.exit_status);
  }
  const char* name = sigabbrev_np(end.signal);
  return name != nullptr ? fmt::format("the command was killed by SIG{}", name)
                         : fmt::format("the command was killed by signal {}", end.signal);
}

class Judge {
 public:
  Judge(const Result& result, const Circumstances& circumstances, const Allowances& allowances)
      : result_(result), circumstances_(circumstances), allowances_(allowances) {}

  std::vector<Finding> all() && {
    std::ranges::transform(result_.assertions, std::back_inserter(findings_), judge_assertion);
    judge_exit();
    judge_trust();
    judge_command();
    return std::move(findings_);
  }

 private:
  void judge_exit() {
    // Only the low byte of a status reaches the caller, and exit(256) must not pass.
    if (const int status = result_.exit_status.value_or(0); status != 0) {
      findings_.emplace_back(Kind::exit, "the script exits with 0");
      findings_.back().fail((status & 0xff) != 0 ? status & 0xff : status::error,
                            fmt::format("the script called exit({})", status));
    }
  }

  void judge_trust() {
    const std::size_t before = findings_.size();
    doubt(Concern::lost_events, "events were lost", doubts(Doubt::Kind::lost_events));
    doubt(Concern::damaged_input, "the trace is damaged or incomplete",
          doubts(Doubt::Kind::damaged_input));
    judge_faults();
    doubt(Concern::truncated_values, "values were cut short", doubts(Doubt::Kind::truncated_value));
    if (!circumstances_.other_source.empty()) {
      raise(Concern::other_source, circumstances_.other_source);
    }
    judge_silence();
    judge_conclusions();
    judge_ending();
    if (findings_.size() == before) {
      findings_.emplace_back(Kind::trust, "the answer can be trusted");
    }
  }

  void judge_faults() {
    const std::vector<std::string> faults = doubts(Doubt::Kind::fault);
    const auto is_of_missing_field = [](const std::string& text) {
      return text.find("test `present(") != std::string::npos;
    };
    doubt(Concern::faults, "the script had run-time faults", faults);
    if (std::ranges::any_of(faults, is_of_missing_field) && findings_.back().has_failed()) {
      findings_.back().summary =
          "the script read a field that some events lack; test for it with `present()`, or give it "
          "a value with `--default FIELD=VALUE`";
    }
  }

  void judge_silence() {
    for (const std::string& script : circumstances_.silent_scripts) {
      raise(Concern::no_events, "no event matched the script's probes", script);
    }
    for (const std::string& script : circumstances_.filtering_scripts) {
      if (has_only_idle_assertions(script)) {
        raise(Concern::no_events, "no event matched the predicates, so no assertion was tested",
              script);
      }
    }
    for (const std::string& script : circumstances_.starved_scripts) {
      raise(Concern::no_events, "no event matched the predicates, so nothing was aggregated",
            script);
    }
    if (!circumstances_.has_seen_events && circumstances_.silent_scripts.empty()) {
      raise(Concern::no_events, "no event matched, since the script names none of the trace's");
    }
  }

  void judge_conclusions() {
    for (const Assertion& assertion : result_.assertions) {
      const auto is_it = [&](const Site& place) {
        return place.file == assertion.file && place.line == assertion.line &&
               place.column == assertion.column;
      };
      const auto has_said_so = [&](const Finding& finding) {
        return finding.file == assertion.file && finding.name == name_of(Concern::no_events);
      };
      if (assertion.check_count == 0 && std::ranges::any_of(circumstances_.conclusions, is_it) &&
          std::ranges::none_of(findings_, has_said_so)) {
        raise(Concern::no_events, "an assertion of a tick or of END was never reached",
              assertion.file);
      }
    }
  }

  // An assert(0) is there not to be reached.
  bool has_only_idle_assertions(const std::string& script) const {
    bool has_idle = false;
    for (const Assertion& assertion : result_.assertions) {
      if (assertion.file == script && assertion.check_count > 0) {
        return false;
      }
      has_idle |= assertion.file == script && assertion.condition != "0";
    }
    return has_idle;
  }

  void judge_ending() {
    if (circumstances_.has_cut_others_short) {
      raise(Concern::early_exit, "one script's exit() kept the rest of the trace from the others");
    }
    if (circumstances_.has_timed_out && !circumstances_.has_command) {
      raise(Concern::timeout, "the time was up before the trace ended");
    }
    if (!circumstances_.has_timed_out && !doubts(Doubt::Kind::stopped).empty()) {
      findings_.emplace_back(Kind::trust, "interrupted");
      findings_.back().fail(status::untrusted, "the run was interrupted");
    }
  }

  void judge_command() {
    if (circumstances_.has_timed_out && circumstances_.has_command) {
      raise(Concern::timeout, "the time was up before the command and its descendants had ended");
    }
    if (result_.command && result_.command->has_failed()) {
      raise(Concern::command_failure, describe_end(*result_.command));
    } else if (result_.command && !circumstances_.has_timed_out) {
      findings_.emplace_back(Kind::command, "the command succeeds");
    } else if (!result_.command && !circumstances_.recorded_failure.empty()) {
      raise(Concern::command_failure, circumstances_.recorded_failure);
    }
  }

  std::vector<std::string> doubts(Doubt::Kind kind) const {
    std::vector<std::string> texts;
    for (const Doubt& doubt : result_.doubts) {
      if (doubt.kind == kind) {
        texts.push_back(doubt.text);
      }
    }
    return texts;
  }

  void doubt(Concern concern, std::string summary, std::vector<std::string> details) {
    if (!details.empty()) {
      raise(concern, std::move(summary));
      findings_.back().details = std::move(details);
    }
  }

  void raise(Concern concern, std::string summary, const std::string& script = "") {
    const bool is_commands = concern == Concern::command_failure ||
                             (concern == Concern::timeout && circumstances_.has_command);
    Finding finding = {is_commands ? Kind::command : Kind::trust, std::string(name_of(concern)),
                       script};
    if (allowances_.includes(concern, script)) {
      finding.outcome = Finding::Outcome::allowed;
      finding.summary = std::move(summary);
    } else {
      finding.fail(is_commands ? status::failed_command : status::untrusted,
                   fmt::format("{}; give `--allow {}` if that is expected", summary, finding.name));
    }
    findings_.push_back(std::move(finding));
  }

  const Result& result_;
  const Circumstances& circumstances_;
  const Allowances& allowances_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> judge(const Result& result, const Circumstances& circumstances,
                           const Allowances& allowances) {
  return Judge(result, circumstances, allowances).all();
}

Finding broken_run(int status, std::string_view message) {
  Finding finding = {Kind::error, "the check runs"};

  // The compiler's message goes on with the script's line.
  finding.fail(status, std::string(message.substr(0, message.find('\n'))));
  for (const auto line : std::views::split(message, '\n') | std::views::drop(1)) {
    finding.details.emplace_back(line.begin(), line.end());
  }
  return finding;
}

}  // namespace dtq::check
