// What a recording says about itself. A file has this in its header and in "feature" sections after
// the records. A pipe cannot be rewound, so there the same things come as the first records.
#pragma once

#include <linux/perf_event.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/model/tracepoint_format.h"

namespace dtq::perf {

// One of the events that perf opened.
struct OpenedEvent {
  perf_event_attr attr = {};
  // The kernel's ids for it, one for each CPU or thread on which it was opened.
  std::vector<std::uint64_t> ids = {};
  // As perf shows it: "cycles:ppp", "cpu_core/cycles/". May be empty.
  std::string name = {};

  // `attr` and `ids` are the bytes of each. A perf_event_attr only ever grows at its end.
  static OpenedEvent parse(std::string_view attr, std::string_view ids);

  // Whether it is only there to carry the records of tasks and mappings.
  bool is_dummy() const {
    return attr.type == PERF_TYPE_SOFTWARE && attr.config == PERF_COUNT_SW_DUMMY;
  }
};

// The features that we act on, by their bits in the header.
enum class Feature : std::uint8_t {
  tracing_data = 1,
  build_ids = 2,
  release = 4,
  architecture = 6,
  cpu_count = 7,
  command_line = 11,
  event_names = 12,
  cpu_topology = 13,
  numa_topology = 14,
  stat = 19,
  directory = 24,
  clock_data = 29,
};

inline constexpr std::size_t feature_count = 256;
inline constexpr std::size_t max_build_id_size = 20;

// A number for each CPU.
using CpuPlaces = std::map<std::int32_t, std::int32_t>;

struct Description {
  std::vector<OpenedEvent> events;
  std::vector<TracepointFormat> formats;
  // As uname gives it. May be empty.
  std::string machine;
  std::optional<std::int64_t> wall_clock_offset;
  // The kernel's, as uname gives it. May be empty.
  std::string release;
  // In hexadecimal, and by path. perf lists only the files that it has samples in.
  std::string kernel_build_id;
  std::map<std::string, std::string> build_ids;
  // Whether perf was given --filter.
  bool has_filter = false;
  std::uint32_t cpu_count = 0;
  CpuPlaces cpu_nodes;
  CpuPlaces cpu_chips;

  // Whether add_feature() would do anything with it.
  static bool is_wanted(Feature feature);
  // False if the bytes are damaged. What could be read of them is kept.
  bool add_feature(Feature feature, std::string_view bytes);

  // The flags and the body of one entry of the feature, or of a record that stands for one.
  void add_build_id(std::uint16_t misc, std::string_view body);

  // Null if the event is no tracepoint, or the recording lacks its format.
  const TracepointFormat* format_of(const OpenedEvent& event) const;
};

}  // namespace dtq::perf
