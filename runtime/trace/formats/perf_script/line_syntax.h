// The lines of `perf script`. A sample has some of these, always in this order:
//
//   comm  pid/tid  [cpu]  misc  tod  time:  period  event:  trace  addr  ip  symbol  (dso)
//
// With a call chain, the last three move to lines of their own, one for each frame.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/word.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/formats/kernel/recent_leaders.h"

namespace dtq::perf_script {

struct SampleLine {
  kernel::Occurrence event;
  bool has_time = false;
  std::optional<Word> period;
  // As perf names it: "cycles:u", "sched:sched_switch". May be empty.
  std::string_view name;
  std::string_view rest;
};

// For a line with a time or an event's name, which few other lines look like.
std::optional<SampleLine> parse_sample_line(std::string_view line);
// The same, in place.
bool parse_sample_line(std::string_view line, SampleLine& sample, kernel::RecentLeaders* recent);
// For one with neither. Only the frames that follow show it to be a sample.
std::optional<SampleLine> parse_bare_sample_line(std::string_view line);

struct EventName {
  std::string group;
  std::string name;
  bool is_tracepoint = false;
};

// The group and name that the event has in a perf.data file, from what perf calls it.
EventName parse_event_name(std::string_view text);

struct Frame {
  std::uint64_t address = 0;
  // Each is empty if perf did not know it, or was not asked for it.
  std::string_view symbol = {};
  std::string_view file = {};
  // Its file is that of the next frame.
  bool is_inlined = false;

  bool is_in_kernel() const;
  std::string_view module() const;
};

// "7f3a0000 write+0x14 (/usr/lib/libc.so.6)"
std::optional<Frame> parse_frame(std::string_view text);

// Removes the last address of a sample's line, and all that follows it.
std::optional<Frame> take_last_frame(std::string_view& text);

// What is the tracepoint's own in the rest of a sample's line.
std::string_view tracepoint_text(std::string_view rest);

}  // namespace dtq::perf_script
