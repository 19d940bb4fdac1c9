// How ftrace and perf script spell numbers and times.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/input/scanning.h"
#include "runtime/base/word.h"

namespace dtq::kernel {

// Nothing unless all of the text is a number that fits.
template <typename Integer>
std::optional<Integer> parse_as(std::string_view text, int base = 10) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

// Signed or unsigned, of up to 64 bits. "0x" overrides the base.
inline std::optional<Word> parse_word(std::string_view text, int base = 10) {
  if (text.starts_with('-')) {
    return parse_as<Word>(text, base);
  }
  base = take(text, "0x") ? 16 : base;
  const std::optional<std::uint64_t> value = parse_as<std::uint64_t>(text, base);
  return value ? std::optional(static_cast<Word>(*value)) : std::nullopt;
}

// "1583.765274", with up to nine decimals.
inline std::optional<Time> parse_seconds(std::string_view text) {
  constexpr std::size_t max_decimals = 9;
  constexpr Time max_seconds = 9'000'000'000;
  const std::optional<Time> seconds = parse_as<Time>(take_while(text, is_digit));
  if (!seconds || *seconds > max_seconds || !take(text, ".") || text.size() > max_decimals) {
    return std::nullopt;
  }
  std::optional<Time> fraction = parse_as<Time>(text);
  for (std::size_t decimals = text.size(); fraction && decimals < max_decimals; ++decimals) {
    *fraction *= 10;
  }
  return fraction ? std::optional((*seconds * 1'000'000'000) + *fraction) : std::nullopt;
}

}  // namespace dtq::kernel
