#pragma once

#include <string>

#include "driver/check/verdict.h"

namespace dtq::check {

// JUnit XML, with a test case for each finding.
std::string junit_report(const Verdict& verdict);

}  // namespace dtq::check
