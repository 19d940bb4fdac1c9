#pragma once

#include <string>
#include <vector>

#include "runtime/trace/model/probe_filter.h"

namespace dtq {

// Whether any of the trace's events has matched a description of the script's own.
bool has_any_fired(const Catalogue& catalogue, ProbeFilter& filter);

// After a whole trace has been read: a message for each description that never fired, if something
// like it did or if nothing in the script did.
std::vector<std::string> explain_silent_probes(const Catalogue& catalogue, ProbeFilter& filter,
                                               bool is_live);

// Likewise for each description that was let through because its probe might yet appear in a
// stream, and whose probe never did.
std::vector<std::string> explain_absent_probes(const Catalogue& catalogue, const CapturePlan& plan);

}  // namespace dtq
