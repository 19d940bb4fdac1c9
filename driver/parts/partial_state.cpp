#include "driver/parts/partial_state.h"

#include <algorithm>

#include "runtime/abi/error.h"
#include "runtime/engine/assertions.h"

namespace dtq::parts {
namespace {

// Its file may have another name on each machine.
bool is_same_script(const ScriptText& left, const ScriptText& right) {
  return left.text == right.text && left.last_part == right.last_part;
}

std::vector<std::string> defines_of(const CompileRequest& request) {
  std::vector<std::string> defines = request.options;
  std::erase_if(defines, [](const std::string& option) { return !option.starts_with("define="); });
  return defines;
}

void require_same_request(const CompileRequest& own, const CompileRequest& other) {
  if (!std::ranges::equal(own.scripts, other.scripts, is_same_script)) {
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

void PartialState::merge(const PartialState& other) {
  if (input_count > 0 && other.input_count > 0) {
    require_same_request(request, other.request);
  }
  aggregations.merge(other.aggregations);
  if (input_count == 0) {
    request = other.request;
  }
  probes.merge(other.probes);
  merge_assertions(assertions, other.assertions);
  doubts.insert(doubts.end(), other.doubts.begin(), other.doubts.end());
  input_count += other.input_count;
  left_out.insert(left_out.end(), other.left_out.begin(), other.left_out.end());
  has_events |= other.has_events;
  exit_status = exit_status ? exit_status : other.exit_status;
}

}  // namespace dtq::parts
