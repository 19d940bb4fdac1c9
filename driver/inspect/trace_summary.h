// `dtq info`.
#pragma once

#include <string>

#include "driver/session/trace.h"

namespace dtq {

// Reads the trace, and tells its format, time span, processes, probes and losses.
std::string summarise_trace(Trace& trace);

}  // namespace dtq
