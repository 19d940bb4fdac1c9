// Small steps over text. A `take` function removes what it matches, and leaves the text as it was
// if it matches nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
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
constexpr bool take(std::string_view& text, const char (&prefix)[size]) {
  // With the length a constant, this compiles to one or two comparisons.
  if (text.size() < size - 1 || __builtin_memcmp(text.data(), prefix, size - 1) != 0) {
    return false;
  }
  text.remove_prefix(size - 1);
  return true;
}

template <std::size_t size>
constexpr bool take_suffix(std::string_view& text, const char (&suffix)[size]) {
  if (text.size() < size - 1 || __builtin_memcmp(text.end() - (size - 1), suffix, size - 1) != 0) {
    return false;
  }
  text.remove_suffix(size - 1);
  return true;
}

template <typename Predicate>
constexpr std::string_view take_while(std::string_view& text, Predicate matches) {
  std::size_t length = 0;
  while (length < text.size() && matches(text[length])) {
    ++length;
  }
  const std::string_view taken(text.data(), length);
  text.remove_prefix(length);
  return taken;
}

template <typename Predicate>
constexpr std::string_view take_suffix_while(std::string_view& text, Predicate matches) {
  std::size_t start = text.size();
  while (start > 0 && matches(text[start - 1])) {
    --start;
  }
  const std::string_view taken(text.data() + start, text.size() - start);
  text.remove_suffix(taken.size());
  return taken;
}

constexpr std::size_t take_spaces(std::string_view& text) {
  return take_while(text, [](char c) { return c == ' '; }).size();
}

constexpr std::size_t take_trailing_spaces(std::string_view& text) {
  return take_suffix_while(text, [](char c) { return c == ' '; }).size();
}

// A run of one to `max_digits` digits.
constexpr std::optional<std::uint64_t> take_decimal(std::string_view& text,
                                                    std::size_t max_digits) {
  std::uint64_t value = 0;
  std::size_t length = 0;
  for (; length < text.size() && is_digit(text[length]); ++length) {
    if (length == max_digits) {
      return std::nullopt;
    }
    value = (value * 10) + static_cast<std::uint64_t>(text[length] - '0');
  }
  text.remove_prefix(length);
  return length == 0 ? std::nullopt : std::optional(value);
}

// A process or thread id, or 0 if there is none. Linux's end at 4,194,304.
constexpr std::int32_t take_id(std::string_view& text) {
  return static_cast<std::int32_t>(take_decimal(text, 7).value_or(0));
}

// "12" or "12.000345", in nanoseconds.
constexpr std::optional<Time> take_seconds(std::string_view& text) {
  std::string_view rest = text;
  const std::optional<std::uint64_t> seconds = take_decimal(rest, 10);
  std::optional<std::uint64_t> fraction = 0;
  if (seconds && take(rest, ".")) {
    const std::size_t before = rest.size();
    fraction = take_decimal(rest, 9);
    for (std::size_t digits = before - rest.size(); fraction && digits < 9; ++digits) {
      *fraction *= 10;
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
constexpr std::optional<Word> take_number(std::string_view& text) {
  std::string_view rest = text;
  const bool is_negative = take(rest, "-");
  const std::uint64_t usual_base = rest.starts_with('0') ? 8 : 10;
  const std::uint64_t base = take(rest, "0x") ? 16 : usual_base;
  const std::string_view digits = take_while(
      rest, [base](char c) { return is_digit(c) || (base == 16 && c >= 'a' && c <= 'f'); });
  std::uint64_t value = 0;
  for (const char c : digits) {
    const auto digit = static_cast<std::uint64_t>(is_digit(c) ? c - '0' : c - 'a' + 10);
    if (digit >= base || __builtin_mul_overflow(value, base, &value) ||
        __builtin_add_overflow(value, digit, &value)) {
      return std::nullopt;
    }
  }
  if (digits.empty()) {
    return std::nullopt;
  }
  text = rest;
  return static_cast<Word>(is_negative ? -value : value);
}

// A sum of times that no damaged log can make wrap around.
constexpr Time later_by(Time time, Time duration) {
  constexpr Time last = std::numeric_limits<std::int64_t>::max();
  return std::min(std::min(time, last) + std::min(duration, last), last);
}

}  // namespace dtq::strace
