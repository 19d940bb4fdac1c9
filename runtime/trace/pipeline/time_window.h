// --from and --to.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runtime/trace/model/source.h"

namespace dtq {

struct TimeBound {
  Time time;
  // Whether that is a value of `timestamp`, and not the time since the trace's first event.
  bool is_absolute = false;
  // Unless it is empty, it stands in for those two. It is read as a log's dates are.
  std::string date = {};
};

// It includes its start, and not its end.
struct TimeWindow {
  std::optional<TimeBound> from = {};
  std::optional<TimeBound> to = {};
};

// A trace that begins and ends with the window. Bundled libraries still see what came before, so
// that they know of the processes and the open files. Throws Error if there are no timestamps,
// or for a date no calendar.
std::unique_ptr<Source> limit_to_window(std::unique_ptr<Source> source, const TimeWindow& window,
                                        const SourceContext& context);

}  // namespace dtq
