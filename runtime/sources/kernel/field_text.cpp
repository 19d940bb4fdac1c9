#include "runtime/sources/kernel/field_text.h"

#include "runtime/sources/kernel/scanning.h"

namespace dtq::kernel {
namespace {

constexpr std::size_t none = std::string_view::npos;

struct Key {
  std::size_t begin = none;
  std::string_view name = {};
  std::size_t value_begin = none;
};

// The next "name=" or "name = " that begins a word.
Key find_key(std::string_view text, std::size_t from) {
  for (std::size_t sign = text.find('=', from); sign != none; sign = text.find('=', sign + 1)) {
    std::string_view before = text.substr(from, sign - from);
    std::string_view after = text.substr(sign + 1);
    if (after.starts_with(' ') && take_suffix(before, " ")) {
      after.remove_prefix(1);
    }
    const std::string_view name = take_suffix_while(before, is_word_character);
    const std::size_t begin = from + before.size();
    const bool begins_word = begin == 0 || contains(" \t,[(", text.substr(begin - 1, 1));
    if (!name.empty() && is_word_start(name[0]) && begins_word && !after.starts_with('=')) {
      return {begin, name, text.size() - after.size()};
    }
  }
  return {};
}

// A process may well be called "7" or "true".
bool is_name(std::string_view field) {
  return field.ends_with("comm") || field.ends_with("name");
}

// %p has no "0x", but always all its digits.
bool is_pointer(std::string_view text) {
  constexpr std::size_t digits = 16;
  return text.size() == digits && std::ranges::all_of(text, is_hex_digit) &&
         (text[0] == '0' || !std::ranges::all_of(text, is_digit));
}

std::optional<Word> guess_number(std::string_view field, std::string_view text) {
  if (text == "true" || text == "false") {
    return text == "true" ? 1 : 0;
  }
  if (field == "dev") {
    return parse_device(text);
  }
  const std::string_view first = take_word(text);
  // The `fields` option prints "0xfffffffe (-2)", and a unit is written "320327 [ns]".
  if (first.starts_with("0x") && take(text, " (") && take_suffix(text, ")")) {
    const std::optional<Word> decimal = parse_word(text);
    return decimal ? decimal : parse_word(first);
  }
  if (!text.empty() && !(text.starts_with(" [") && text.ends_with(']'))) {
    return std::nullopt;
  }
  if (is_pointer(first)) {
    return parse_word(first, 16);
  }
  return parse_word(first, first.starts_with('0') && field.ends_with("mode") ? 8 : 10);
}

Value value_of(std::string_view name, std::string_view text) {
  if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) {
    return {name, Value::Type::text, {}, text.substr(1, text.size() - 2)};
  }
  if (is_name(name)) {
    return {name, Value::Type::text, {}, text};
  }
  return {name, Value::Type::guessed, guess_number(name, text), text};
}

// Words in pairs. The first value must look like a number, or any sentence would have fields.
void find_pairs(std::string_view text, std::vector<Value>& values) {
  for (bool is_first = true;; is_first = false) {
    std::string_view name = take_word(text);
    std::string_view value = take_word(text);
    take_suffix(name, ":");
    take_suffix(value, ",");
    if (value.empty() || name.empty() || !is_word_start(name[0]) ||
        !std::ranges::all_of(name, is_word_character) || (is_first && !is_digit(value[0]))) {
      return;
    }
    values.push_back(value_of(name, value));
  }
}

// Removes what stands between a value and the next key, or closes a bracket before its own key.
std::string_view without_punctuation(std::string_view value, char before_key, bool is_last) {
  if (!is_last && !take_suffix(value, "[")) {
    take_suffix(value, "(");
  }
  take_suffix_while(value, is_blank);
  if (!is_last && !take_suffix(value, ",")) {
    take_suffix(value, " ==>");
  }
  if (before_key == '[' || before_key == '(') {
    take_suffix(value, before_key == '[' ? "]" : ")");
  }
  return value;
}

}  // namespace

std::optional<Word> parse_device(std::string_view text) {
  constexpr int minor_bits = 20;
  if (take(text, "(")) {
    take_suffix(text, ")");
  }
  const std::size_t separator = text.find_first_of(",:");
  if (separator == none) {
    return parse_word(text);
  }
  const auto high = parse_as<std::uint16_t>(text.substr(0, separator));
  const auto low = parse_as<std::uint32_t>(text.substr(separator + 1));
  return high && low ? std::optional((Word{*high} << minor_bits) | *low) : std::nullopt;
}

void find_fields(std::string_view text, std::vector<Value>& values) {
  Key key = find_key(text, 0);
  find_pairs(text.substr(0, key.begin), values);
  while (key.begin != none) {
    const bool is_quoted = text.substr(key.value_begin).starts_with('"');
    const std::size_t quote = is_quoted ? text.find('"', key.value_begin + 1) : none;
    const Key next = find_key(text, quote == none ? key.value_begin : quote);
    const std::string_view value = text.substr(0, next.begin).substr(key.value_begin);
    const char before_key = key.begin == 0 ? ' ' : text[key.begin - 1];
    values.push_back(
        value_of(key.name, without_punctuation(value, before_key, next.begin == none)));
    key = next;
  }
}

}  // namespace dtq::kernel
