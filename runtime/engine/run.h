// A run from BEGIN to END.
#pragma once

#include <functional>

#include "runtime/engine/machine.h"
#include "runtime/sources/source.h"

namespace dtq {

// Over a started source, on the trace's clock. `after_batch` gets each batch once it is handled and
// the output so far has been written.
void run_on_trace(Machine& machine, const Program& program, Source& source, const StopRequest& stop,
                  const std::function<void(const Batch&)>& after_batch);

// With no trace, on the system's clock, until the script exits or a stop is requested.
void run_on_clock(Machine& machine, const Program& program, const StopRequest& stop);

}  // namespace dtq
