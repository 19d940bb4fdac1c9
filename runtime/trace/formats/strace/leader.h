// The leader is what strace puts before each record. Every part is optional:
//
//   [pid  6385<sh>] [context] 05:17:37.045906 (+     0.000149) [   3] [00007f8a05f019f0] close(3)
//   -f        -Y    SELinux   -t, -tt, -ttt   -r               -n     -i
//
// With -o the pid is a bare first column, on every line. Without, it is in brackets, and only
// while more than one thread is being traced.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq::strace {

enum class Stamp : std::uint8_t { none, time_of_day, since_epoch, since_previous_line };

// What all the leaders of one log have in common.
struct Layout {
  bool has_pid_column = false;
  Stamp stamp = Stamp::none;

  bool operator==(const Layout&) const = default;
};

struct Leader {
  Layout layout;
  // 0 if the line has none.
  std::int32_t tid = 0;
  // As logged, with its escapes.
  std::string_view thread_name = {};
  Time stamp = 0;
  // From -r, where it tells more than a stamp in whole seconds does.
  Time since_previous_line = 0;

  bool is_empty() const { return tid == 0 && layout.stamp == Stamp::none; }
};

// Turns one log's stamps into times on a clock that does not start again at midnight.
class LogClock {
 public:
  static constexpr Time one_day = Time{86'400} * 1'000'000'000;

  // `day_start` is the time of the midnight before the first line.
  explicit LogClock(Time day_start = 0) : day_start_(day_start), previous_(day_start) {}

  Time advance(const Leader& leader) {
    return leader.layout.stamp == Stamp::none ? 0 : previous_ = time_of(leader);
  }

 private:
  Time time_of(const Leader& leader);

  Time day_start_;
  Time previous_;
  bool has_begun_ = false;
};

}  // namespace dtq::strace
