#include "runtime/trace/formats/strace/leader.h"

#include <algorithm>
#include <utility>

#include "runtime/trace/formats/strace/scanning.h"

namespace dtq::strace {

Time LogClock::time_of(const Leader& leader) {
  const bool is_first = !std::exchange(has_begun_, true);
  if (leader.layout.stamp == Stamp::since_previous_line) {
    return later_by(previous_, leader.stamp);
  }
  Time time = later_by(day_start_, leader.stamp);
  if (leader.layout.stamp == Stamp::time_of_day && !is_first) {
    // Lines can be a little out of order, so a small step back is no new day, and a line from
    // just before midnight can follow one from just after.
    constexpr Time max_disorder = one_day / 12;
    if (later_by(time, max_disorder) < previous_) {
      day_start_ = later_by(day_start_, one_day);
      time = later_by(time, one_day);
    } else if (day_start_ != 0 && time > later_by(previous_, one_day - max_disorder)) {
      day_start_ -= one_day;
      time -= one_day;
    }
  }
  if (leader.since_previous_line != 0 && !is_first) {
    // Both are lower bounds of the true time, which is within the stamp's second.
    return std::clamp(later_by(previous_, leader.since_previous_line), time,
                      later_by(time, one_second - 1));
  }
  return time;
}

}  // namespace dtq::strace
