// How strace spells numbers, ids and times. The steps are like those of
// runtime/base/input/scanning.h.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/word.h"

namespace dtq::strace {

inline constexpr Time one_second = 1'000'000'000;
inline constexpr Time one_day = 86'400 * one_second;
inline constexpr std::size_t npos = std::string_view::npos;

[[gnu::always_inline]] constexpr std::size_t take_spaces(std::string_view& text) {
  return take_while(text, [](char c) { return c == ' '; }).size();
}

[[gnu::always_inline]] inline std::size_t take_trailing_spaces(std::string_view& text) {
  const std::size_t count =
      text.size() - length_through_last(text, [](auto bytes) { return bytes != ' '; });
  text.remove_suffix(count);
  return count;
}

// A run of one to `max_digits` digits.
[[gnu::always_inline]] inline std::optional<std::uint64_t> take_decimal(std::string_view& text,
                                                                        std::size_t max_digits) {
  auto [value, count] = text.size() >= 8 ? read_eight_digits(text.begin()) : Digits{0, 0};
  for (const bool may_go_on = count % 8 == 0;
       may_go_on && count < text.size() && count <= max_digits && is_digit(text[count]); ++count) {
    value = (value * 10) + static_cast<std::uint64_t>(text[count] - '0');
  }
  if (count == 0 || count > max_digits) {
    return std::nullopt;
  }
  text.remove_prefix(count);
  return value;
}

// A process or thread id, or 0 if there is none. Linux's end at 4,194,304.
[[gnu::always_inline]] inline std::int32_t take_id(std::string_view& text) {
  return static_cast<std::int32_t>(take_decimal(text, 7).value_or(0));
}

// "12" or "12.000345", in nanoseconds.
[[gnu::always_inline]] inline std::optional<Time> take_seconds(std::string_view& text) {
  std::string_view rest = text;
  const std::optional<std::uint64_t> seconds = take_decimal(rest, 10);
  std::optional<std::uint64_t> fraction = 0;
  if (seconds && take(rest, ".")) {
    const std::size_t before = rest.size();
    fraction = take_decimal(rest, 9);
    if (fraction) {
      *fraction *= small_powers_of_ten[9 - (before - rest.size())];
    }
  }
  if (!seconds || !fraction) {
    return std::nullopt;
  }
  text = rest;
  return (*seconds * one_second) + *fraction;
}

// A number as C writes it: decimal, 0x1f or 0644, perhaps negative. One that needs all 64 bits
// wraps around, as in a register.
[[gnu::always_inline]] inline std::optional<Word> take_number(std::string_view& text) {
  // Most results are a few decimal digits, and nothing else.
  if (text.size() - 1 < 8 && (text[0] != '0' || text.size() == 1)) {
    if (const Digits digits = read_few_digits(text); digits.count == text.size()) {
      text.remove_prefix(digits.count);
      return digits.value;
    }
  }
  std::string_view rest = text;
  const bool is_negative = take(rest, "-");
  int base = 10;
  if (rest.starts_with('0')) {
    base = take(rest, "0x") ? 16 : 8;
  }
  std::uint64_t value = 0;
  const auto [end, failure] = std::from_chars(rest.begin(), rest.end(), value, base);
  if (failure != std::errc()) {
    return std::nullopt;
  }
  text = {end, text.end()};
  return static_cast<Word>(is_negative ? -value : value);
}

// A sum of times that no damaged log can make wrap around.
constexpr Time later_by(Time time, Time duration) {
  constexpr Time last = std::numeric_limits<std::int64_t>::max();
  return std::min(std::min(time, last) + std::min(duration, last), last);
}

}  // namespace dtq::strace
