// A run from BEGIN to END.
#pragma once

#include <functional>

#include "runtime/abi/event_feed.h"
#include "runtime/base/input/stop_request.h"
#include "runtime/engine/machine.h"

namespace dtq {

// Fires a tick, in place of Machine::fire().
using TickHook = std::function<void(ProbeId, Time)>;

struct RunHooks {
  // Gets each batch once the output for it has been written.
  std::function<void(const Batch&)> see_rows;
  // Whether the source has something to tell the user. That comes after the faults of all its rows
  // so far.
  std::function<bool()> has_news;
  std::function<void()> tell;
  TickHook tick;
};

// Over a started source, on the trace's clock.
void run_on_trace(Machine& machine, const Program& program, EventFeed& source,
                  const StopRequest& stop, const RunHooks& hooks);

// With no trace, on the system's clock, until the script exits, a stop is requested or the time is
// up. Of the hooks it calls `tick` and `tell`.
void run_on_clock(Machine& machine, const Program& program, const StopRequest& stop,
                  std::optional<Time> duration, const RunHooks& hooks);

}  // namespace dtq
