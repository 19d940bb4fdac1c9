// A scalar of JSON or a cell of CSV. It stays text until its use is known, so that no number ever
// passes through a double.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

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

using Wide = __int128;

struct Number {
  // Rounded to the nearest, and away from zero in a tie.
  Wide value;
  bool is_exact;

  template <typename Integer>
  bool fits() const {
    return value >= std::numeric_limits<Integer>::min() &&
           value <= std::numeric_limits<Integer>::max();
  }
};

// The value times ten to the power of `scale`, if it spells a number below 10^36: in decimal, in
// hexadecimal after 0x, as true or false, or in a cell with its thousands set apart. `decimal_mark`
// may be 0 for unknown.
std::optional<Number> to_number(const Value& value, int scale = 0, char decimal_mark = 0);

// What a value says about the type of its field.
enum class Shape : std::uint8_t {
  nothing,  // null, NaN, an empty cell, N/A
  natural,
  negative,
  large,  // fits only 64 unsigned bits
  fraction,
  ambiguous,  // 1,234
  text,
};

Shape shape_of(const Value& value, char decimal_mark);

// The start of a text, for a message.
std::string excerpt(std::string_view text);

std::string_view trimmed(std::string_view text);

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

inline bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

inline bool is_space(char c) {
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

}  // namespace dtq::records
