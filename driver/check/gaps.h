#pragma once

#include <string>
#include <vector>

#include "driver/trace.h"

namespace dtq::check {

// After a run: what an undamaged trace is known to have kept from the script. A query is only told
// of these, but a check could pass because of them.
std::vector<std::string> find_gaps(Trace& trace);

// How the command of a recording failed, or else nothing.
std::string find_recorded_failure(const Trace& trace);

}  // namespace dtq::check
