// Small steps over text, for the readers of every text format. A `take` function removes what it
// matches, and leaves the text as it was if it matches nothing. They are inlined by force, which
// keeps the text in registers.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_hex_digit(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

constexpr bool is_letter(char c) {
  return is_lower(c) || is_upper(c);
}

constexpr bool is_word_start(char c) {
  return is_letter(c) || c == '_';
}

constexpr bool is_word_character(char c) {
  return is_word_start(c) || is_digit(c);
}

constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

constexpr bool is_space(char c) {
  return c <= ' ' && (is_blank(c) || c == '\n' || c == '\r');
}

[[gnu::always_inline]] constexpr bool contains(std::string_view text, std::string_view part) {
  return (part.size() == 1 ? text.find(part[0]) : text.find(part)) != std::string_view::npos;
}

// As ==, but for names of up to 32 bytes it costs no call.
[[gnu::always_inline]] inline bool is_same_name(std::string_view a, std::string_view b) {
  const auto have_same_ends = [&](std::size_t size) __attribute__((always_inline)) {
    return std::memcmp(a.begin(), b.begin(), size) == 0 &&
           std::memcmp(a.end() - size, b.end() - size, size) == 0;
  };
  if (a.size() != b.size() || a.empty() || a.size() > 32) {
    return a == b;
  }
  if (a.size() >= 8) {
    return a.size() >= 16 ? have_same_ends(16) : have_same_ends(8);
  }
  return a.size() >= 4 ? have_same_ends(4)
                       : have_same_ends(1) && a[a.size() / 2] == b[a.size() / 2];
}

// With a literal, each of these two compiles to one or two comparisons.
[[gnu::always_inline]] constexpr bool take(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size() ||
      std::char_traits<char>::compare(text.begin(), prefix.begin(), prefix.size()) != 0) {
    return false;
  }
  text.remove_prefix(prefix.size());
  return true;
}

[[gnu::always_inline]] constexpr bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) {
    return false;
  }
  text.remove_suffix(suffix.size());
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

// Up to the separator, which is removed too, or else all of the text.
[[gnu::always_inline]] constexpr std::string_view take_until(std::string_view& text,
                                                             std::string_view separator) {
  const std::string_view taken =
      text.substr(0, separator.size() == 1 ? text.find(separator[0]) : text.find(separator));
  text.remove_prefix(std::min(taken.size() + separator.size(), text.size()));
  return taken;
}

// Skips blanks first.
constexpr std::string_view take_word(std::string_view& text) {
  take_while(text, is_blank);
  return take_while(text, [](char c) { return !is_blank(c); });
}

constexpr std::string_view take_last_word(std::string_view& text) {
  take_suffix_while(text, is_blank);
  return take_suffix_while(text, [](char c) { return !is_blank(c); });
}

[[gnu::always_inline]] constexpr std::string_view trimmed(std::string_view text) {
  take_while(text, is_space);
  take_suffix_while(text, is_space);
  return text;
}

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
  return parse_as<std::uint64_t>(text, base);
}

struct Digits {
  std::uint64_t value;
  std::size_t count;
};

inline constexpr std::array<std::uint32_t, 10> small_powers_of_ten = {
    1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};

// Of eight characters, the first that is no digit has the lowest bit of the result as its top bit.
[[gnu::always_inline]] inline std::uint64_t non_digits_in(std::uint64_t word) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
  word ^= '0' * each_byte;
  // A byte's top bit is set, here or by the sum, unless the byte is now 0 to 9.
  return (word | (word + (0x76 * each_byte))) & (0x80 * each_byte);
}

// The digits at the start of eight characters, all converted at once.
[[gnu::always_inline]] inline Digits digits_in(std::uint64_t word) {
  const auto count = static_cast<std::size_t>(std::countr_zero(non_digits_in(word))) / 8;
  if (count == 0) {
    return {0, 0};
  }
  word = (word & 0x0f0f'0f0f'0f0f'0f0f) << (64 - (8 * count));
  word = ((word * 10) + (word >> 8)) & 0x00ff'00ff'00ff'00ff;
  word = ((word * 100) + (word >> 16)) & 0x0000'ffff'0000'ffff;
  return {((word * 10'000) + (word >> 32)) & 0xffff'ffff, count};
}

[[gnu::always_inline]] inline Digits read_eight_digits(const char* text) {
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return digits_in(word);
}

// The same for a text of one to eight characters. A loop over those would mispredict its end.
[[gnu::always_inline]] inline Digits read_few_digits(std::string_view text) {
  const std::size_t size = text.size();
  const auto part = [&](std::size_t at, std::size_t count) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + at, count);
    return word << (8 * at);
  };
  return digits_in(size >= 4 ? part(0, 4) | part(size - 4, 4)
                             : part(0, 1) | part(size / 2, 1) | part(size - 1, 1));
}

}  // namespace dtq
