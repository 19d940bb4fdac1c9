#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace dtq::check {

// What fails a check although no assertion has, unless --allow names it.
enum class Concern : std::uint8_t {
  lost_events,
  damaged_input,
  faults,
  truncated_values,
  no_events,
  early_exit,
  timeout,
  command_failure,
  other_source,
};

// As --allow spells it.
std::string_view name_of(Concern concern);

class Allowances {
 public:
  // Names with commas between them. "no-events=SCRIPT" is for that script alone. Throws Error.
  void add(std::string_view list);

  bool includes(Concern concern, const std::string& script = "") const {
    return allowed_.contains({concern, ""}) || allowed_.contains({concern, script});
  }

 private:
  std::set<std::pair<Concern, std::string>> allowed_;
};

}  // namespace dtq::check
