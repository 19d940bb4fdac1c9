#pragma once

#include <string>
#include <vector>

#include "driver/session/trace.h"

namespace dtq {

// After a run: what an undamaged trace is known to have kept from the script.
std::vector<Doubt> find_gaps(Trace& trace);

}  // namespace dtq
