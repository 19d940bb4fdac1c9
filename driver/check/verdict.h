// What a check has found, in the one form from which every report is written.
#pragma once

#include <dtq/check.h>
#include <dtq/status.h>

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "driver/check/difference.h"

namespace dtq::check {

struct Finding : CheckFinding {
  Finding(Kind its_kind, std::string its_name, std::string its_file = {}, std::size_t its_line = 0)
      : CheckFinding{its_kind, std::move(its_name), std::move(its_file), its_line} {}

  // For a baseline: the changes that are beyond the tolerance.
  Difference difference = {};

  bool has_failed() const { return outcome == Outcome::failed; }
  bool is_about_same(const Finding& other) const {
    return kind == other.kind && name == other.name && file == other.file && line == other.line;
  }
  void fail(int exit_status, std::string why);

  // "budget.d:3: assertion ... failed".
  std::string headline() const;
  // The first details, each on one line of bounded length, and how many more there are.
  std::vector<std::string> shown_details(std::size_t most) const;
};

struct Verdict {
  std::vector<Finding> findings = {};
  // Such as where the recording is.
  std::vector<std::string> notes = {};
  double seconds = 0;

  // Keeps the worst outcome of each thing that is checked.
  void add_run(std::vector<Finding> further);
  // The highest of 3, 4 and 5 that applies; or else what the script gave to exit(), or 1 or 0.
  int status() const;
  std::size_t failures() const;
  // "passed 4 checks", "failed 1 of 4 checks (status 3)".
  std::string summary() const;
};

std::string_view name_of(Finding::Kind kind);
std::string_view name_of(Finding::Outcome outcome);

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
  // Names with commas between them. "no-events=SCRIPT" is for that script alone. Throws UsageError.
  void add(std::string_view list);

  bool includes(Concern concern, const std::string& script = "") const {
    return allowed_.contains({concern, ""}) || allowed_.contains({concern, script});
  }

 private:
  std::set<std::pair<Concern, std::string>> allowed_;
};

}  // namespace dtq::check
