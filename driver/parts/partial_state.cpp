#include "driver/parts/partial_state.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/engine/assertions.h"

namespace dtq::parts {
namespace {

std::vector<std::string> defines_of(const CompileRequest& request) {
  std::vector<std::string> defines = request.options;
  std::erase_if(defines, [](const std::string& option) { return !option.starts_with("define="); });
  return defines;
}

void require_same_request(const CompileRequest& own, const CompileRequest& other) {
  if (!has_same_scripts(own, other)) {
    throw Error("it was made by another script than those before it");
  }
  if (own.macro_arguments != other.macro_arguments || defines_of(own) != defines_of(other)) {
    throw Error("it was made with other arguments than those before it");
  }
}

void merge_assertions(std::vector<Assertion>& all, const std::vector<Assertion>& others) {
  for (const Assertion& other : others) {
    const auto own = std::ranges::find_if(
        all, [&](const Assertion& known) { return is_same_assertion(known, other); });
    if (own == all.end()) {
      all.push_back(other);
      continue;
    }
    own->check_count += other.check_count;
    own->failure_count += other.failure_count;
    for (const Failure& failure : other.failures) {
      keep_failure(*own, failure);
    }
  }
}

}  // namespace

bool has_same_scripts(const CompileRequest& left, const CompileRequest& right) {
  const auto is_same = [](const ScriptText& one, const ScriptText& other) {
    return one.text == other.text && one.last_part == other.last_part;
  };
  return std::ranges::equal(left.scripts, right.scripts, is_same) &&
         std::ranges::equal(left.libraries, right.libraries, is_same);
}

void PartialState::merge(const PartialState& other) {
  if (!inputs.empty() && !other.inputs.empty()) {
    require_same_request(request, other.request);
  }
  aggregations.merge(other.aggregations);
  if (inputs.empty()) {
    request = other.request;
  }
  probes.merge(other.probes);
  integer_uses.merge(other.integer_uses);
  merge_assertions(assertions, other.assertions);
  doubts.insert(doubts.end(), other.doubts.begin(), other.doubts.end());
  inputs.insert(inputs.end(), other.inputs.begin(), other.inputs.end());
  left_out.insert(left_out.end(), other.left_out.begin(), other.left_out.end());
  has_events |= other.has_events;
  exit_status = exit_status ? exit_status : other.exit_status;
}

}  // namespace dtq::parts
