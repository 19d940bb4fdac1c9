#pragma once

#include <dtq/results.h>

#include <string>
#include <vector>

#include "driver/check/verdict.h"
#include "runtime/abi/program.h"

namespace dtq::check {

// What a check knows of a run besides its Result.
struct Circumstances {
  bool has_command = false;
  bool has_timed_out = false;
  // Whether one script's exit() kept the rest of the trace from others.
  bool has_cut_others_short = false;
  // Whether any script was handed an event, and those that were not.
  bool has_seen_events = false;
  std::vector<std::string> silent_scripts = {};
  // Scripts that were handed events only in clauses with a predicate.
  std::vector<std::string> filtering_scripts = {};
  // Not among those: the ones whose predicates kept every event from their aggregations.
  std::vector<std::string> starved_scripts = {};
  // The assertions of ticks and END that must be reached.
  std::vector<Site> conclusions = {};
  // How a recording's command failed, if it did.
  std::string recorded_failure = {};
  // Set if the baseline was traced in another way.
  std::string other_source = {};
};

// All findings but a baseline's.
std::vector<Finding> judge(const Result& result, const Circumstances& circumstances,
                           const Allowances& allowances);

// For a run that did not get as far as a Result.
Finding broken_run(int status, std::string_view message);

}  // namespace dtq::check
