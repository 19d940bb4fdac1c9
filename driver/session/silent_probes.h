// What a run that has ended may have missed.
#pragma once

#include <string>
#include <vector>

#include "driver/session/trace.h"

namespace dtq {

// Whether any of the trace's events has matched a description of the script's own.
bool has_any_fired(Trace& trace);

// After a whole trace has been read: a message for each description that never fired, if something
// like it did or if nothing in the script did. With `tells_of_absent`, also for each that was let
// through because its probe might yet appear in a stream, and whose probe never did.
std::vector<std::string> explain_silence(Trace& trace, bool tells_of_absent);

// After a run: what an undamaged trace is known to have kept from the script.
std::vector<Doubt> find_gaps(Trace& trace);

}  // namespace dtq
