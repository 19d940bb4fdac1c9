// The leader is what strace puts before each record. Every part is optional:
//
//   [pid  6385<sh>] [context] 05:17:37.045906 (+     0.000149) [   3] [00007f8a05f019f0] close(3)
//   -f        -Y    SELinux   -t, -tt, -ttt   -r               -n     -i
//
// With -o the pid is a bare first column, on every line. Without, it is in brackets, and only
// while more than one thread is being traced.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/input/scanning.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/strace/scanning.h"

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

// The steps that read one are all in line, since a call would cost as much as the usual leader
// does.

// Bounds the work spent on text that only begins like a leader.
inline constexpr std::size_t max_part_length = 128;

[[gnu::noinline]] inline std::string_view after_thread_name(std::string_view line, Leader& leader) {
  const std::size_t end = line.substr(0, max_part_length).find('>');
  if (end == npos) {
    return line;
  }
  leader.thread_name = line.substr(1, end - 1);
  return line.substr(end + 1);
}

[[gnu::always_inline]] inline bool take_bracketed_pid(std::string_view& line, Leader& leader) {
  take_spaces(line);
  leader.tid = take_id(line);
  if (line.starts_with('<')) {
    line = after_thread_name(line, leader);
  }
  return leader.tid != 0 && take(line, "] ");
}

// The column is five characters and a space wide. Spaces beyond it are the padding of a stamp.
[[gnu::always_inline]] inline void take_pid_column(std::string_view& line, Leader& leader) {
  constexpr std::size_t width = 6;
  std::string_view rest = line;
  const std::int32_t tid = take_id(rest);
  if (rest.starts_with('<') && tid != 0) [[unlikely]] {
    rest = after_thread_name(rest, leader);
  }
  if (tid == 0 || !take(rest, " ")) {
    return;
  }
  while (line.size() - rest.size() < width && rest.starts_with(' ')) {
    rest.remove_prefix(1);
  }
  leader.tid = tid;
  leader.layout.has_pid_column = true;
  line = rest;
}

[[gnu::noinline]] inline std::string_view after_bracketed_parts(std::string_view line) {
  for (int count = 0; count < 3 && line.starts_with('['); ++count) {
    const std::size_t end = line.substr(0, max_part_length).find("] ");
    if (end == npos || line.starts_with("[pid ")) {
      break;
    }
    line.remove_prefix(end + 2);
  }
  return line;
}

[[gnu::always_inline]] inline std::optional<Time> take_time_of_day(std::string_view& line) {
  const std::optional<std::uint64_t> hours = take_decimal(line, 2);
  const std::optional<std::uint64_t> minutes =
      take(line, ":") ? take_decimal(line, 2) : std::nullopt;
  const std::optional<Time> seconds = take(line, ":") ? take_seconds(line) : std::nullopt;
  if (!hours || !minutes || !seconds || *hours > 23 || *minutes > 59 ||
      *seconds >= 61 * one_second) {
    return std::nullopt;
  }
  return (((*hours * 60) + *minutes) * 60 * one_second) + *seconds;
}

// -r pads its seconds to six digits and -ttt does not, which tells them apart even on a machine
// whose clock was never set.
[[gnu::always_inline]] inline bool take_stamp(std::string_view& line, bool is_padded,
                                              Leader& leader) {
  const bool is_time_of_day = line.size() > 2 && line[2] == ':';
  const std::optional<Time> stamp = is_time_of_day ? take_time_of_day(line) : take_seconds(line);
  if (!stamp || !take(line, " ")) {
    return false;
  }
  leader.stamp = *stamp;
  if (is_time_of_day) {
    leader.layout.stamp = Stamp::time_of_day;
  } else if (*stamp < (is_padded ? 100'000 * one_second : one_second)) {
    leader.layout.stamp = Stamp::since_previous_line;
  } else {
    leader.layout.stamp = Stamp::since_epoch;
  }
  return true;
}

[[gnu::always_inline]] inline bool take_second_stamp(std::string_view& line, bool is_first_coarse,
                                                     Leader& leader) {
  take_spaces(line);
  const std::optional<Time> gap = take_seconds(line);
  if (gap && is_first_coarse) {
    leader.since_previous_line = *gap;
  }
  return gap && take(line, ") ");
}

// Removes the leader, which may be empty. False if the line begins with a malformed one.
[[gnu::always_inline]] inline bool take_leader(std::string_view& line, Leader& leader) {
  leader = {};
  if (!take(line, "[pid ")) {
    take_pid_column(line, leader);
  } else if (!take_bracketed_pid(line, leader)) {
    return false;
  }
  if (line.empty() || line.front() == '<' || is_lower(line.front())) {
    return true;
  }
  if (line.starts_with('[')) [[unlikely]] {
    line = after_bracketed_parts(line);
  }
  const bool is_padded = take_spaces(line) > 0;
  if (line.empty() || !is_digit(line.front())) {
    return true;
  }
  const std::string_view stamp = line;
  if (!take_stamp(line, is_padded, leader)) {
    return false;
  }
  const std::size_t stamp_length = stamp.size() - line.size();
  if (take(line, "(+") &&
      !take_second_stamp(line, !contains(stamp.substr(0, stamp_length), "."), leader)) {
    return false;
  }
  if (line.starts_with('[')) [[unlikely]] {
    line = after_bracketed_parts(line);
  }
  return true;
}

}  // namespace dtq::strace
