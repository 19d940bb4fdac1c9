// A scalar of JSON or a cell of CSV. It stays text until its use is known, so that no integer ever
// passes through a double.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/input/scanning.h"
#include "runtime/base/word.h"

namespace dtq::records {

struct Value {
  enum class Kind : std::uint8_t {
    none,    // absent, or null
    bare,    // JSON outside quotes: a number, true or false
    quoted,  // a JSON string
    cell,    // CSV, which does not say
  };

  Kind kind = Kind::none;
  std::string_view text = {};

  explicit operator bool() const { return kind != Kind::none; }
};

struct Number {
  // Rounded to the nearest, and away from zero in a tie.
  Wide value;
  bool is_exact;

  bool operator==(const Number&) const = default;

  template <typename Integer>
  bool fits() const {
    return value >= std::numeric_limits<Integer>::min() &&
           value <= std::numeric_limits<Integer>::max();
  }
};

inline constexpr int max_digits = 36;

inline constexpr std::array powers_of_ten = [] {
  std::array<Wide, max_digits + 1> powers = {1};
  for (int i = 1; i <= max_digits; ++i) {
    powers[i] = powers[i - 1] * 10;
  }
  return powers;
}();

// Nearly all numbers are a few digits and nothing else.
[[gnu::always_inline]] inline std::optional<std::uint64_t> plain_digits(std::string_view text) {
  if (text.empty() || text.size() > std::numeric_limits<std::uint64_t>::digits10) {
    return std::nullopt;
  }
  const std::size_t first = ((text.size() - 1) % 8) + 1;
  auto [value, count] = read_few_digits({text.data(), first});
  for (std::size_t at = first; at < text.size(); at += 8) {
    const Digits digits = read_eight_digits(text.data() + at);
    value = (value * 100'000'000) + digits.value;
    count += digits.count;
  }
  return count == text.size() ? std::optional(value) : std::nullopt;
}

// The nanoseconds for which up to nine decimals of a second stand.
[[gnu::always_inline]] inline std::optional<Time> parse_decimals(std::string_view text) {
  constexpr std::size_t most = 9;
  const std::optional<std::uint64_t> digits = plain_digits(text);
  if (!digits || text.size() > most) {
    return std::nullopt;
  }
  return *digits * static_cast<Time>(powers_of_ten[most - text.size()]);
}

// 2001-09-09. No clock that counts from a start of its own gets this far.
inline constexpr std::int64_t earliest_calendar_time = 1'000'000'000'000'000'000;

// For a `decimal_mark` that is unknown, where even a point alone may set thousands apart.
inline constexpr char either_mark = '?';

std::optional<Number> to_number_slowly(const Value& value, int scale, char decimal_mark);

// The value times ten to the power of `scale`, which is at most 18, if it spells a number of up to
// `max_digits`: in decimal, in hexadecimal after 0x, as true or false, or in a cell with its
// thousands set apart. `decimal_mark` may be 0 for unknown.
[[gnu::always_inline]] inline std::optional<Number> to_number(const Value& value, int scale = 0,
                                                              char decimal_mark = 0) {
  if (const std::optional<std::uint64_t> digits = plain_digits(value.text)) {
    return Number{*digits * powers_of_ten[scale], true};
  }
  return to_number_slowly(value, scale, decimal_mark);
}

// The nearest double to any such number, however many digits it has, or an infinity. NaN stands for
// a missing value, and gives nothing.
std::optional<double> to_real(const Value& value, char decimal_mark = 0);

// What a value says about the type of its field.
enum class Shape : std::uint8_t {
  nothing,  // null, NaN, an empty cell, N/A; also an infinity, since INF is a level of logging too
  natural,
  negative,
  large,      // fits only 64 unsigned bits
  fraction,   // also 6.02e23
  ambiguous,  // 1,234
  text,
};

Shape shape_of(const Value& value, char decimal_mark);

inline bool is_fraction(const Value& value, char decimal_mark) {
  return value && !plain_digits(value.text) && shape_of(value, decimal_mark) == Shape::fraction;
}

// The start of a text, for a message.
std::string excerpt(std::string_view text, std::size_t size = 40);

}  // namespace dtq::records
