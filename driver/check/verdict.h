// What a check has found, in the one form from which every report is written.
#pragma once

#include <dtq/check.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "driver/check/difference.h"
#include "driver/session/exit_status.h"

namespace dtq::check {

struct Finding : CheckFinding {
  Finding(Kind its_kind, std::string its_name, std::string its_file = {}, std::size_t its_line = 0)
      : CheckFinding{its_kind, std::move(its_name), std::move(its_file), its_line} {}

  // For a baseline: the changes that are beyond the tolerance.
  Difference difference = {};

  bool has_failed() const { return outcome == Outcome::failed; }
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

  // The highest of 3, 4 and 5 that applies; or else what the script gave to exit(), or 1 or 0.
  int status() const;
  std::size_t failures() const;
  // "passed 4 checks", "failed 1 of 4 checks (status 3)".
  std::string summary() const;
};

std::string_view name_of(Finding::Kind kind);
std::string_view name_of(Finding::Outcome outcome);

}  // namespace dtq::check
