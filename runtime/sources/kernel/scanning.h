// Small steps for reading the lines of ftrace and perf script.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/abi/word.h"

namespace dtq::kernel {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_hex_digit(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

constexpr bool is_word_character(char c) {
  return is_letter(c) || is_digit(c);
}

constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Each `take` and `eat` removes what it finds from one end of the text.
template <typename Predicate>
std::string_view take_while(std::string_view& text, Predicate predicate) {
  std::size_t length = 0;
  while (length < text.size() && predicate(text[length])) {
    ++length;
  }
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(length);
  return taken;
}

template <typename Predicate>
std::string_view take_last_while(std::string_view& text, Predicate predicate) {
  std::size_t start = text.size();
  while (start > 0 && predicate(text[start - 1])) {
    --start;
  }
  const std::string_view taken = text.substr(start);
  text.remove_suffix(taken.size());
  return taken;
}

inline std::string_view trimmed(std::string_view text) {
  take_while(text, is_blank);
  take_last_while(text, is_blank);
  return text;
}

// Skips blanks first.
inline std::string_view take_word(std::string_view& text) {
  take_while(text, is_blank);
  return take_while(text, [](char c) { return !is_blank(c); });
}

inline std::string_view take_last_word(std::string_view& text) {
  take_last_while(text, is_blank);
  return take_last_while(text, [](char c) { return !is_blank(c); });
}

// Up to the separator, which is removed too, or else all of the text.
inline std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + separator.size(), text.size()));
  return taken;
}

inline bool eat(std::string_view& text, std::string_view prefix) {
  const bool is_there = text.starts_with(prefix);
  text.remove_prefix(is_there ? prefix.size() : 0);
  return is_there;
}

inline bool eat_last(std::string_view& text, std::string_view suffix) {
  const bool is_there = text.ends_with(suffix);
  text.remove_suffix(is_there ? suffix.size() : 0);
  return is_there;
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
  base = eat(text, "0x") ? 16 : base;
  const std::optional<std::uint64_t> value = parse_as<std::uint64_t>(text, base);
  return value ? std::optional(static_cast<Word>(*value)) : std::nullopt;
}

// "1583.765274", with up to nine decimals.
inline std::optional<Time> parse_seconds(std::string_view text) {
  constexpr std::size_t max_decimals = 9;
  constexpr Time max_seconds = 9'000'000'000;
  const std::optional<Time> seconds = parse_as<Time>(take_while(text, is_digit));
  if (!seconds || *seconds > max_seconds || !eat(text, ".") || text.size() > max_decimals) {
    return std::nullopt;
  }
  std::optional<Time> fraction = parse_as<Time>(text);
  for (std::size_t decimals = text.size(); fraction && decimals < max_decimals; ++decimals) {
    *fraction *= 10;
  }
  return fraction ? std::optional((*seconds * 1'000'000'000) + *fraction) : std::nullopt;
}

}  // namespace dtq::kernel
