#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/perf_data/description.h"

namespace dtq::perf {

// The two parts of event:GROUP::NAME.
struct EventName {
  std::string group;
  std::string name;
};

// perf's name for the event without its modifiers, in the group of its tracepoint, PMU or type.
EventName name_of(const OpenedEvent& event, const Description& description);

// The events whose samples measure time. There are several only where no two can sample the same
// instant, as with the two kinds of core in a hybrid CPU.
struct TimeEvents {
  std::vector<std::size_t> indexes;
  // In hertz, or 0 if the samples have no fixed rate.
  std::uint64_t rate = 0;
};

// How well the samples of one of perf's events stand for time. 0 if not at all.
int fitness_as_clock(std::string_view name);

TimeEvents choose_time_events(const Description& description);

}  // namespace dtq::perf
