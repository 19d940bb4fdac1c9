// Small steps over text. A `take` function removes what it matches, and leaves the text as it was
// if it matches nothing. They are inlined by force, which keeps the text in registers.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string_view>

#include "runtime/abi/word.h"

namespace dtq::strace {

inline constexpr Time one_second = 1'000'000'000;
inline constexpr std::size_t npos = std::string_view::npos;

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

constexpr bool is_word_character(char c) {
  return is_lower(c) || is_upper(c) || is_digit(c) || c == '_';
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != npos;
}

template <std::size_t size>
[[gnu::always_inline]] constexpr bool take(std::string_view& text, const char (&prefix)[size]) {
  // With the length a constant, this compiles to one or two comparisons.
  if (text.size() < size - 1 || __builtin_memcmp(text.begin(), prefix, size - 1) != 0) {
    return false;
  }
  text.remove_prefix(size - 1);
  return true;
}

template <std::size_t size>
[[gnu::always_inline]] constexpr bool take_suffix(std::string_view& text,
                                                  const char (&suffix)[size]) {
  if (text.size() < size - 1 || __builtin_memcmp(text.end() - (size - 1), suffix, size - 1) != 0) {
    return false;
  }
  text.remove_suffix(size - 1);
  return true;
}

template <typename Predicate>
[[gnu::always_inline]] constexpr std::string_view take_while(std::string_view& text,
                                                             Predicate matches) {
  std::size_t length = 0;
  while (length < text.size() && matches(text[length])) {
    ++length;
  }
  const std::string_view taken(text.begin(), length);
  text.remove_prefix(length);
  return taken;
}

template <typename Predicate>
[[gnu::always_inline]] constexpr std::string_view take_suffix_while(std::string_view& text,
                                                                    Predicate matches) {
  std::size_t start = text.size();
  while (start > 0 && matches(text[start - 1])) {
    --start;
  }
  const std::string_view taken(text.begin() + start, text.end());
  text.remove_suffix(taken.size());
  return taken;
}

[[gnu::always_inline]] constexpr std::size_t take_spaces(std::string_view& text) {
  return take_while(text, [](char c) { return c == ' '; }).size();
}

[[gnu::always_inline]] constexpr std::size_t take_trailing_spaces(std::string_view& text) {
  return take_suffix_while(text, [](char c) { return c == ' '; }).size();
}

struct Digits {
  std::uint64_t value;
  std::size_t count;
};

// The digits at the start of eight characters, all converted at once.
inline Digits read_eight_digits(const char* text) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  word ^= '0' * each_byte;
  // A byte's top bit is set, here or by the sum, unless the byte is now 0 to 9.
  const std::uint64_t others = (word | (word + (0x76 * each_byte))) & (0x80 * each_byte);
  const auto count = static_cast<std::size_t>(std::countr_zero(others)) / 8;
  if (count == 0) {
    return {0, 0};
  }
  word <<= 64 - (8 * count);
  word = ((word * 10) + (word >> 8)) & 0x00ff'00ff'00ff'00ff;
  word = ((word * 100) + (word >> 16)) & 0x0000'ffff'0000'ffff;
  return {((word * 10'000) + (word >> 32)) & 0xffff'ffff, count};
}

// A run of one to `max_digits` digits.
[[gnu::always_inline]] inline std::optional<std::uint64_t> take_decimal(std::string_view& text,
                                                                        std::size_t max_digits) {
  auto [value, count] = text.size() >= 8 ? read_eight_digits(text.begin()) : Digits{0, 0};
  for (; count < text.size() && count <= max_digits && is_digit(text[count]); ++count) {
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

// What the last digit of a fraction of a second is worth, by the number of digits.
inline constexpr std::array<Time, 10> digit_weights = {
    one_second, 100'000'000, 10'000'000, 1'000'000, 100'000, 10'000, 1'000, 100, 10, 1};

// "12" or "12.000345", in nanoseconds.
[[gnu::always_inline]] inline std::optional<Time> take_seconds(std::string_view& text) {
  std::string_view rest = text;
  const std::optional<std::uint64_t> seconds = take_decimal(rest, 10);
  std::optional<std::uint64_t> fraction = 0;
  if (seconds && take(rest, ".")) {
    const std::size_t before = rest.size();
    fraction = take_decimal(rest, 9);
    if (fraction) {
      *fraction *= digit_weights[before - rest.size()];
    }
  }
  if (!seconds || !fraction) {
    return std::nullopt;
  }
  text = rest;
  return (*seconds * one_second) + *fraction;
}

template <unsigned base>
[[gnu::always_inline]] inline std::optional<std::uint64_t> take_in_base(std::string_view& text) {
  std::uint64_t value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value, base);
  if (failure != std::errc()) {
    return std::nullopt;
  }
  text = {end, text.end()};
  return value;
}

// A number as C writes it: decimal, 0x1f or 0644, perhaps negative. One that needs all 64 bits
// wraps around, as in a register.
[[gnu::always_inline]] inline std::optional<Word> take_number(std::string_view& text) {
  std::string_view rest = text;
  const bool is_negative = take(rest, "-");
  std::optional<std::uint64_t> value;
  if (!rest.starts_with('0')) {
    value = take_in_base<10>(rest);
  } else {
    value = take(rest, "0x") ? take_in_base<16>(rest) : take_in_base<8>(rest);
  }
  if (!value) {
    return std::nullopt;
  }
  text = rest;
  return static_cast<Word>(is_negative ? -*value : *value);
}

// A sum of times that no damaged log can make wrap around.
constexpr Time later_by(Time time, Time duration) {
  constexpr Time last = std::numeric_limits<std::int64_t>::max();
  return std::min(std::min(time, last) + std::min(duration, last), last);
}

}  // namespace dtq::strace
