// What a recording says about itself. A file has this in its header and in "feature" sections after
// the records. A pipe cannot be rewound, so there the same things come as the first records.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/providers/tracepoint_format.h"

namespace dtq::perf {

// One of the events that perf opened.
struct Event {
  perf_event_attr attr = {};
  // The kernel's ids for it, one for each CPU or thread on which it was opened.
  std::vector<std::uint64_t> ids = {};
  // As perf shows it: "cycles:ppp", "cpu_core/cycles/". May be empty.
  std::string name = {};

  // `attr` and `ids` are the bytes of each. A perf_event_attr only ever grows at its end.
  static Event parse(std::string_view attr, std::string_view ids);

  // Whether it is only there to carry the records of tasks and mappings.
  bool is_dummy() const {
    return attr.type == PERF_TYPE_SOFTWARE && attr.config == PERF_COUNT_SW_DUMMY;
  }
};

// The features that we act on, by their bits in the header.
enum class Feature : std::uint8_t {
  tracing_data = 1,
  architecture = 6,
  event_names = 12,
  stat = 19,
  directory = 24,
  clock_data = 29,
};

struct Description {
  std::vector<Event> events;
  std::vector<TracepointFormat> formats;
  // As uname gives it. May be empty.
  std::string machine;
  std::optional<std::int64_t> wall_clock_offset;

  // Whether add_feature() would do anything with it.
  static bool is_wanted(std::uint64_t feature);
  // False if the bytes are damaged. What could be read of them is kept.
  bool add_feature(std::uint64_t feature, std::string_view bytes);

  // Null if the event is no tracepoint, or the recording lacks its format.
  const TracepointFormat* format_of(const Event& event) const;
};

}  // namespace dtq::perf
