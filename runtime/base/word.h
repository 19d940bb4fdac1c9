#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace dtq {

// Every scalar that a handler passes around: an integer extended to 64 bits according to its
// type, a guest address, or a StringId.
using Word = std::int64_t;

// Holds any signed or unsigned word, and totals and differences of them.
__extension__ using Wide = __int128;

// A number from -2^64 to 2^64 - 1, of which a word holds the low bits.
constexpr Wide widen(Word bits, bool is_negative) {
  return Wide{static_cast<std::uint64_t>(bits)} - (is_negative ? Wide{1} << 64 : 0);
}

constexpr bool fits_signed(Wide number) {
  return number == static_cast<Word>(number);
}

constexpr bool fits_unsigned(Wide number) {
  return number == static_cast<std::uint64_t>(number);
}

// A `double` travels as its bits.
constexpr Word word_of(double real) {
  return std::bit_cast<Word>(real);
}

constexpr double real_of(Word bits) {
  return std::bit_cast<double>(bits);
}

constexpr std::size_t words_for(std::size_t bytes) {
  return (bytes + sizeof(Word) - 1) / sizeof(Word);
}

// An interned string. Equal ids mean equal contents, and the reverse.
using StringId = std::uint32_t;
inline constexpr StringId null_string = 0;
inline constexpr StringId empty_string = 1;

// Nanoseconds on the trace's clock.
using Time = std::uint64_t;

}  // namespace dtq
