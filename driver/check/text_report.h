#pragma once

#include <string>

#include "driver/check/verdict.h"

namespace dtq::check {

// For a terminal or a job's log: each finding that did not pass, and a last line with the verdict.
std::string text_report(const Verdict& verdict);

}  // namespace dtq::check
