// Each packet counts time by a clock of its choice. Snapshots, which read several clocks at once,
// tie those to the trace's own.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"

namespace dtq::perfetto {

using ClockId = std::uint64_t;

inline constexpr ClockId trace_clock = 0;
inline constexpr ClockId calendar_clock = 1;
inline constexpr ClockId monotonic_clock = 3;
inline constexpr ClockId raw_monotonic_clock = 5;
inline constexpr ClockId boot_clock = 6;
// ftrace's `local` or `global`, for which Perfetto has no number.
inline constexpr ClockId ftrace_clock = ClockId{1} << 32;

constexpr bool belongs_to_sequence(ClockId clock) {
  return clock >= 64 && clock < 128;
}

// In nanoseconds, by a clock that belongs to no sequence.
struct Stamp {
  ClockId clock;
  Wide time;
};

// One clock of a snapshot.
struct ClockReading {
  ClockId clock;
  std::uint64_t ticks;
  // In nanoseconds.
  std::uint32_t unit = 1;
  // Whether each packet gives the ticks since the one before it.
  bool is_incremental = false;

  Wide time() const { return Wide{ticks} * unit; }
};

std::vector<ClockReading> readings_of(std::string_view snapshot);

class Clocks {
 public:
  // These come before settle().
  void add_snapshot(std::string_view snapshot);
  void add_readings(std::vector<ClockReading> readings);
  void settle();

  ClockId primary() const { return primary_; }
  Stamp stamp(ClockId clock, std::uint64_t ticks) const;

  // A clock that no snapshot ties to the trace's is taken as it is. Throws Damage for a time out of
  // range.
  Time convert(const Stamp& stamp);
  // Whether times have been converted of which it is not known which came first.
  bool has_mixed_clocks() const { return has_mixed_clocks_; }

  // As TraceInfo::wall_clock_offset.
  std::optional<std::int64_t> calendar_offset() const;

 private:
  // What to add to a clock's times from this one on.
  struct Tie {
    Wide time;
    Wide offset;
  };
  using Ties = std::map<ClockId, std::vector<Tie>>;

  static Wide shifted(const std::vector<Tie>& ties, Wide time);
  Ties next_ties() const;

  ClockId primary_ = boot_clock;
  std::vector<std::vector<ClockReading>> snapshots_;
  std::map<ClockId, std::uint32_t> units_;
  Ties ties_;
  std::optional<ClockId> first_used_;
  bool has_mixed_clocks_ = false;
};

}  // namespace dtq::perfetto
