#include "runtime/engine/assertions.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/abi/spelling.h"
#include "runtime/output/plain_values.h"

namespace dtq {
namespace {

std::string heading(const Assertion& assertion) {
  return fmt::format("{}:{}:{}: assertion `{}` failed", assertion.file, assertion.line,
                     assertion.column, assertion.condition);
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

Assertions::Assertions(const Program& program, Messenger messenger)
    : program_(program), messenger_(std::move(messenger)), checks_(program.actions.size()) {
  for (std::size_t i = 0; i < program.actions.size(); ++i) {
    if (const std::optional<AssertionSpec>& spec = program.actions[i].assertion) {
      const Site& place = spec->place;
      assertions_[i] = {place.file, place.line, place.column, spec->condition, 0, 0, {}};
    }
  }
}

void Assertions::add(const Action& action, Failure failure) {
  Assertion& assertion = assertions_.at(&action - program_.actions.data());
  ++assertion.failure_count;
  add(assertion, std::move(failure));
}

void Assertions::merge(const std::vector<Assertion>& others) {
  for (const Assertion& other : others) {
    for (auto& [action, own] : assertions_) {
      if (own.line == other.line && own.column == other.column &&
          own.condition == other.condition) {
        checks_[action] += static_cast<Word>(other.check_count);
        own.failure_count += other.failure_count;
        for (const Failure& failure : other.failures) {
          add(own, failure);
        }
        break;
      }
    }
  }
}

void Assertions::add(Assertion& assertion, Failure failure) {
  const auto same = std::ranges::find_if(assertion.failures, [&](const Failure& earlier) {
    return earlier.message == failure.message && earlier.operands == failure.operands;
  });
  if (same != assertion.failures.end()) {
    same->count += failure.count;
    return;
  }
  if (assertion.failures.size() < most_shown) {
    messenger_(Severity::failure, fmt::format("{}: {}", heading(assertion), describe(failure)));
  }
  if (assertion.failures.size() < most_kept) {
    assertion.failures.push_back(std::move(failure));
  }
}

void Assertions::summarise() const {
  for (const auto& [action, assertion] : assertions_) {
    if (assertion.failure_count > std::min(assertion.failures.size(), most_shown)) {
      messenger_(Severity::failure, fmt::format("{} {} in all", heading(assertion),
                                                counted(assertion.failure_count, "time")));
    }
  }
}

std::vector<Assertion> Assertions::all() const {
  std::vector<Assertion> all;
  for (const auto& [action, assertion] : assertions_) {
    all.push_back(assertion);
    all.back().check_count = checks_[action];
  }
  return all;
}

}  // namespace dtq
