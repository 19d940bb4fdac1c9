// A run from BEGIN to END.
#pragma once

#include <functional>

#include "runtime/abi/event_feed.h"
#include "runtime/base/input/stop_request.h"
#include "runtime/engine/machine.h"

namespace dtq {

// Over a started source, on the trace's clock. `after_batch` gets each batch once it is handled and
// the output so far has been written.
void run_on_trace(Machine& machine, const Program& program, EventFeed& source,
                  const StopRequest& stop, const std::function<void(const Batch&)>& after_batch);

// With no trace, on the system's clock, until the script exits or a stop is requested.
void run_on_clock(Machine& machine, const Program& program, const StopRequest& stop);

}  // namespace dtq
