#include "runtime/trace/formats/perfetto/clocks.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "runtime/trace/formats/perfetto/message.h"

namespace dtq::perfetto {
namespace {

// It leaves room to add two times.
constexpr Wide time_limit = Wide{1} << 62;

}  // namespace

std::vector<ClockReading> readings_of(std::string_view snapshot) {
  enum : std::uint8_t { clocks = 1 };
  enum : std::uint8_t { clock_id = 1, timestamp = 2, is_incremental = 3, unit_multiplier_ns = 4 };
  std::vector<ClockReading> readings;
  Message(snapshot).for_each(clocks, [&](const ProtoField& field) {
    const Message clock(field.bytes);
    const std::uint64_t unit = std::clamp<std::uint64_t>(clock[unit_multiplier_ns].number, 1,
                                                         std::numeric_limits<std::uint32_t>::max());
    readings.push_back({clock[clock_id].number, clock[timestamp].number,
                        static_cast<std::uint32_t>(unit), clock[is_incremental].number != 0});
  });
  return readings;
}

void Clocks::add_snapshot(std::string_view snapshot) {
  enum : std::uint8_t { primary_trace_clock = 2 };
  if (const ClockId primary = Message(snapshot)[primary_trace_clock].number; primary != 0) {
    primary_ = primary;
  }
  add_readings(readings_of(snapshot));
}

void Clocks::add_readings(std::vector<ClockReading> readings) {
  std::erase_if(readings, [](const auto& reading) { return belongs_to_sequence(reading.clock); });
  for (const ClockReading& reading : readings) {
    if (reading.unit != 1) {
      units_[reading.clock] = reading.unit;
    }
  }
  if (readings.size() > 1) {
    snapshots_.push_back(std::move(readings));
  }
}

// By the last snapshot before the time, or else by the first.
Wide Clocks::shifted(const std::vector<Tie>& ties, Wide time) {
  const auto later = std::ranges::upper_bound(ties, time, {}, &Tie::time);
  return time + (later == ties.begin() ? later : std::prev(later))->offset;
}

// Of the clocks that share a snapshot with one that is tied already.
Clocks::Ties Clocks::next_ties() const {
  Ties found;
  for (const std::vector<ClockReading>& readings : snapshots_) {
    const auto is_tied = [&](const ClockReading& reading) { return ties_.contains(reading.clock); };
    const auto anchor = std::ranges::find_if(readings, is_tied);
    if (anchor == readings.end()) {
      continue;
    }
    const Wide time = shifted(ties_.at(anchor->clock), anchor->time());
    for (const ClockReading& reading : readings) {
      if (!is_tied(reading)) {
        found[reading.clock].push_back({reading.time(), time - reading.time()});
      }
    }
  }
  return found;
}

void Clocks::settle() {
  constexpr int most_hops = 8;
  ties_[primary_] = ties_[trace_clock] = {{0, 0}};
  for (int hop = 0; hop < most_hops; ++hop) {
    for (auto& [clock, ties] : next_ties()) {
      std::ranges::sort(ties, {}, &Tie::time);
      ties_[clock] = std::move(ties);
    }
  }
  snapshots_.clear();
}

Stamp Clocks::stamp(ClockId clock, std::uint64_t ticks) const {
  const auto unit = units_.find(clock);
  return {clock, Wide{ticks} * (unit == units_.end() ? 1 : unit->second)};
}

Time Clocks::convert(const Stamp& stamp) {
  const bool is_own = stamp.clock == primary_ || stamp.clock == trace_clock;
  const auto ties = is_own ? ties_.end() : ties_.find(stamp.clock);
  const ClockId base = is_own || ties != ties_.end() ? trace_clock : stamp.clock;
  has_mixed_clocks_ |= first_used_.value_or(base) != base;
  first_used_ = first_used_.value_or(base);
  const Wide time = ties == ties_.end() ? stamp.time : shifted(ties->second, stamp.time);
  if (time < 0 || time >= time_limit) {
    throw Damage("a time that is negative, or after the year 2100");
  }
  return static_cast<Time>(time);
}

std::optional<std::int64_t> Clocks::calendar_offset() const {
  const auto ties = ties_.find(calendar_clock);
  if (ties == ties_.end()) {
    return std::nullopt;
  }
  const Wide offset = -ties->second.front().offset;
  return offset > -time_limit && offset < time_limit
             ? std::optional(static_cast<std::int64_t>(offset))
             : std::nullopt;
}

}  // namespace dtq::perfetto
