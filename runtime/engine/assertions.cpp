#include "runtime/engine/assertions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "runtime/base/spelling.h"
#include "runtime/engine/output/plain_values.h"

namespace dtq {
namespace {

std::string heading(const Assertion& assertion) {
  return fmt::format("{}:{}:{}: assertion `{}` failed", assertion.file, assertion.line,
                     assertion.column, assertion.condition);
}

// Empty if it has no word of its own.
std::string message_pattern(const PrintFormat& format) {
  std::string pattern;
  for (const Conversion& conversion : format.conversions) {
    pattern += conversion.prefix;
    pattern += pattern.ends_with("... ") ? "" : "... ";
    pattern.pop_back();
  }
  pattern += format.suffix;
  pattern.erase(pattern.find_last_not_of(" \n") + 1);
  const auto is_letter = [](unsigned char byte) { return std::isalpha(byte) != 0 || byte > 0x7f; };
  return std::ranges::any_of(pattern, is_letter) ? pattern : "";
}

std::string assertion_name(const Program& program, const Action& action,
                           const AssertionSpec& spec) {
  if (std::string pattern = action.format ? message_pattern(*action.format) : "";
      !pattern.empty()) {
    return pattern;
  }
  if (spec.condition != "0") {
    return fmt::format("assert({})", spec.condition);
  }
  std::vector<std::string> probes;
  if (spec.place.clause < program.clauses.size()) {
    for (const std::size_t enabling : program.clauses[spec.place.clause].enablings) {
      probes.push_back(program.plan.enablings[enabling].pattern.text());
    }
  }
  return fmt::format("not reached{}{}", probes.empty() ? "" : " in ", fmt::join(probes, ", "));
}

// NaN is no different from itself here.
bool is_same_operand(const Failure::Operand& left, const Failure::Operand& right) {
  const auto is_nan = [](const Value& value) {
    const auto* real = std::get_if<double>(&value);
    return real != nullptr && std::isnan(*real);
  };
  return left.expression == right.expression &&
         (left.value == right.value || (is_nan(left.value) && is_nan(right.value)));
}

std::string describe(const Firing& firing) {
  if (firing.probe.starts_with("dtrace:::")) {
    return firing.probe.substr(firing.probe.rfind(':') + 1);
  }
  std::string text = firing.probe;
  if (firing.time != 0) {
    text += fmt::format(" at {}.{:09} s", firing.time / 1'000'000'000, firing.time % 1'000'000'000);
  }
  if (firing.probe.find(":tick-") == std::string::npos) {
    text += fmt::format(", by {} (pid {}, tid {})", firing.execname, firing.pid, firing.tid);
  }
  return text;
}

}  // namespace

std::string describe(const Failure& failure) {
  std::vector<std::string> operands;
  operands.reserve(failure.operands.size());
  for (const Failure::Operand& operand : failure.operands) {
    operands.push_back(fmt::format("{} = {}", operand.expression, describe(operand.value)));
  }
  std::string text = failure.message;
  if (!operands.empty()) {
    const std::string list = fmt::to_string(fmt::join(operands, ", "));
    text += text.empty() ? list : " (" + list + ")";
  }
  return fmt::format("{}{}in {}", text, text.empty() ? "" : ", ", describe(failure.first));
}

bool is_same_assertion(const Assertion& left, const Assertion& right) {
  return left.file == right.file && left.line == right.line && left.column == right.column &&
         left.condition == right.condition &&
         (left.name == right.name || left.name.empty() || right.name.empty());
}

bool keep_failure(Assertion& assertion, Failure failure) {
  constexpr std::size_t most_kept = 100;
  const auto same = std::ranges::find_if(assertion.failures, [&](const Failure& earlier) {
    return earlier.message == failure.message &&
           std::ranges::equal(earlier.operands, failure.operands, is_same_operand);
  });
  if (same != assertion.failures.end()) {
    same->count += failure.count;
    return false;
  }
  if (assertion.failures.size() == most_kept) {
    return false;
  }
  assertion.failures.push_back(std::move(failure));
  return true;
}

Assertions::Assertions(const Program& program, Messenger messenger)
    : program_(program), messenger_(std::move(messenger)), checks_(program.actions.size()) {
  for (std::size_t i = 0; i < program.actions.size(); ++i) {
    if (const std::optional<AssertionSpec>& spec = program.actions[i].assertion) {
      const Site& place = spec->place;
      Assertion assertion = {place.file, place.line, place.column, spec->condition, 0, 0, {}};
      assertion.name = assertion_name(program, program.actions[i], *spec);
      assertion_of_[i] = index_of(assertion);
    }
  }
}

std::size_t Assertions::index_of(const Assertion& assertion) {
  const auto own = std::ranges::find_if(
      assertions_, [&](const Assertion& known) { return is_same_assertion(known, assertion); });
  if (own != assertions_.end()) {
    return own - assertions_.begin();
  }
  assertions_.push_back(
      {assertion.file, assertion.line, assertion.column, assertion.condition, 0, 0, {}});
  assertions_.back().name = assertion.name;
  return assertions_.size() - 1;
}

void Assertions::add(const Action& action, Failure failure) {
  Assertion& assertion = assertions_[assertion_of_.at(&action - program_.actions.data())];
  ++assertion.failure_count;
  add(assertion, std::move(failure));
}

void Assertions::merge(const std::vector<Assertion>& others) {
  for (const Assertion& other : others) {
    // It is new if the script had another name where it failed.
    Assertion& own = assertions_[index_of(other)];
    own.check_count += other.check_count;
    own.failure_count += other.failure_count;
    for (const Failure& failure : other.failures) {
      add(own, failure);
    }
  }
}

void Assertions::add(Assertion& assertion, Failure failure) {
  if (keep_failure(assertion, std::move(failure)) && assertion.failures.size() <= most_shown) {
    messenger_(Severity::failure,
               fmt::format("{}: {}", heading(assertion), describe(assertion.failures.back())));
  }
}

void Assertions::summarise() const {
  for (const Assertion& assertion : assertions_) {
    if (assertion.failure_count > std::min(assertion.failures.size(), most_shown)) {
      messenger_(Severity::failure, fmt::format("{} {} in all", heading(assertion),
                                                counted(assertion.failure_count, "time")));
    }
  }
}

std::vector<Assertion> Assertions::all() const {
  std::vector<Assertion> all = assertions_;
  for (const auto& [action, index] : assertion_of_) {
    all[index].check_count += checks_[action];
  }
  return all;
}

}  // namespace dtq
