// Most names and numbers in a log have a few bytes. Held in two words, such a text is compared,
// copied or converted without a loop or a branch on its length, which the processor could not
// foresee.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/scanning.h"

namespace dtq {

struct ShortText {
  static constexpr std::size_t capacity = sizeof(ByteVector);

  // The text must fit, and `capacity` bytes from its start must be readable.
  [[gnu::always_inline]] static ShortText of_padded(std::string_view text) {
    static constexpr std::array<char, 2 * capacity> mask = {-1, -1, -1, -1, -1, -1, -1, -1,
                                                            -1, -1, -1, -1, -1, -1, -1, -1};
    const ByteVector bytes = load_vector(text.data()) & load_vector(&mask[capacity - text.size()]);
    return {std::bit_cast<Words>(bytes), text.size()};
  }

  // The text must fit.
  [[gnu::noinline]] static ShortText of(std::string_view text) {
    std::array<char, capacity> bytes = {};
    text.copy(bytes.data(), text.size());
    return {std::bit_cast<Words>(bytes), text.size()};
  }

  [[gnu::always_inline]] bool operator==(const ShortText& other) const {
    return ((words[0] ^ other.words[0]) | (words[1] ^ other.words[1]) | (size ^ other.size)) == 0;
  }

  // Its high bits are the best.
  std::uint64_t hash() const {
    constexpr std::uint64_t spread = 0x9e37'79b9'7f4a'7c15;
    return ((words[0] * spread) ^ words[1]) * spread;
  }

  // Nothing unless it is one or more digits.
  [[gnu::always_inline]] std::optional<std::uint64_t> integer() const {
    auto [value, count] = digits_in(words[0]);
    if (size > sizeof words[0]) {
      const Digits rest = digits_in(words[1]);
      value = (value * small_powers_of_ten[rest.count]) + rest.value;
      count += rest.count;
    }
    return count == size && count != 0 ? std::optional(value) : std::nullopt;
  }

  // Nothing unless it is digits, perhaps with a point among them, and fills no more than one word.
  // Both numbers of the division are exact, so the result is the nearest double.
  [[gnu::always_inline]] std::optional<double> real() const {
    const std::uint64_t others = non_digits_in(words[0]);
    // The bits before the first byte that is no digit.
    const std::uint64_t before = ((others & -others) >> 7) - 1;
    const auto whole = static_cast<std::size_t>(std::countr_zero(others)) / 8;
    const bool has_point = (words[0] & ~before & ((before << 8) | 0xff)) == '.' * (before + 1);
    const auto [value, count] = digits_in((words[0] & before) | ((words[0] >> 8) & ~before));
    if (count + (has_point && others != 0 ? 1 : 0) != size || whole == 0) {
      return std::nullopt;
    }
    return static_cast<double>(static_cast<std::int64_t>(value)) /
           static_cast<double>(small_powers_of_ten[count - whole]);
  }

  using Words = std::array<std::uint64_t, 2>;

  // With zeros after the text.
  Words words = {};
  std::size_t size = 0;
};

}  // namespace dtq
