// The types that `dtq check` and `dtq diff` add to the JSON Lines of docs/output.md.
#pragma once

#include <string>
#include <vector>

#include "driver/check/difference.h"
#include "driver/check/verdict.h"

namespace dtq::check {

// A line for each finding and for each change that fails a baseline, and then the verdict's.
void append_json_verdict(std::string& out, const Verdict& verdict);

// A whole stream.
std::string diff_json(const std::vector<Difference>& differences, const std::vector<Doubt>& doubts);

}  // namespace dtq::check
