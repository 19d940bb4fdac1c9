#include "runtime/trace/formats/kernel/syscall_text.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/arch/linux_constants.h"
#include "runtime/trace/formats/kernel/field_text.h"

namespace dtq::kernel {
namespace {

using Type = Value::Type;

// As libtraceevent prints any event in the raw: "__syscall_nr=1 fd=1 count=3".
bool is_raw(std::string_view text) {
  return text.starts_with("__syscall_nr=") || text.starts_with("nr=");
}

void parse_raw(std::string_view text, std::vector<Value>& values) {
  take_word(text);
  const std::size_t first = values.size();
  find_fields(text, values);
  for (std::size_t i = first; i < values.size(); ++i) {
    Value& value = values[i];
    if (value.name.ends_with("_val")) {
      value.type = Type::missing_text;  // shown only up to its first NUL or line end
    } else {
      value.type = value.name == "ret" ? Type::integer : Type::unsigned_integer;
    }
  }
}

std::optional<Word> parse_constants(std::string_view text, std::string_view machine) {
  Word result = 0;
  while (!text.empty()) {
    const std::string_view name = take_until(text, "|");
    const std::optional<Word> bits =
        name.starts_with("0x") ? parse_word(name) : find_linux_constant(name, machine);
    if (!bits) {
      return std::nullopt;
    }
    result |= *bits;
  }
  return result;
}

// "68:69:0a"
std::optional<std::string> parse_bytes(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const std::string_view digits = take_until(text, ":");
    const std::optional<std::uint8_t> byte = parse_as<std::uint8_t>(digits, 16);
    if (!byte || digits.size() != 2) {
      return std::nullopt;
    }
    bytes.push_back(static_cast<char>(*byte));
  }
  return bytes;
}

// Quotes in a string are not escaped, so it ends at the quote before the next argument's name.
std::size_t find_closing_quote(std::string_view text) {
  for (std::size_t quote = text.find('"'); quote != std::string_view::npos;
       quote = text.find('"', quote + 1)) {
    std::string_view rest = text.substr(quote + 1);
    if (rest.empty() || (take(rest, ", ") && rest.find(": ") < rest.find(','))) {
      return quote;
    }
  }
  return std::string_view::npos;
}

}  // namespace

std::optional<Word> SyscallText::parse_number(std::string_view name, std::string_view text) {
  if (text.empty() || (text[0] >= 'A' && text[0] <= 'Z')) {
    return text.empty() ? std::nullopt : parse_constants(text, machine_);
  }
  const bool is_octal = name == "mode" && text.starts_with('0');
  int base = 16;
  if (habits_.marks_hex) {
    base = is_octal ? 8 : 10;
  }
  const std::optional<Word> number = parse_word(text, base);
  habits_.has_wide_words |= number && static_cast<std::uint64_t>(*number) > 0xffff'ffff;
  return number;
}

// What the argument points to: `(68:69:0a) "hi."` for a buffer, or `"/etc/passwd"`.
void SyscallText::parse_memory(std::string_view name, std::string_view& text) {
  std::optional<std::string> bytes;
  if (take(text, " (")) {
    std::string_view digits = take_until(text, ")");
    take_suffix(digits, ", ...");
    bytes = parse_bytes(digits);
  }
  if (take(text, " \"")) {
    const bool shows_bytes = bytes && text.size() > bytes->size() && text[bytes->size()] == '"';
    const std::string_view string =
        text.substr(0, shows_bytes ? bytes->size() : find_closing_quote(text));
    text.remove_prefix(std::min(string.size() + 1, text.size()));
    take(text, "...");
    if (!bytes && !string.empty()) {
      bytes = std::string(string) + '\0';
    }
  }
  if (bytes) {
    const std::string& field = scratch_.emplace_back("__" + std::string(name) + "_val");
    memory_.push_back({field, Type::text, {}, scratch_.emplace_back(std::move(*bytes))});
  }
}

bool SyscallText::parse_argument(std::string_view& text, std::vector<Value>& values) {
  if (!contains(text, ": ")) {
    return false;
  }
  // The `verbose` option puts the type before the name.
  std::string_view type = take_until(text, ": ");
  const std::string_view name = take_suffix_while(type, is_word_character);
  if (name.empty() || contains(type, "=")) {
    return false;
  }
  const std::string_view number = take_while(text, [](char c) { return c != ',' && c != ' '; });
  values.push_back({name, Type::unsigned_integer, parse_number(name, number)});
  parse_memory(name, text);
  return text.empty() || take(text, ", ");
}

void SyscallText::parse_entry(std::string_view text, std::string_view machine,
                              std::vector<Value>& values) {
  machine_ = machine;
  values.push_back({syscall_number_field, Type::integer});
  if (is_raw(text)) {
    parse_raw(text, values);
    return;
  }
  scratch_.clear();
  memory_.clear();
  habits_.marks_hex = habits_.marks_hex || contains(text, ": 0x") || contains(text, "\"");
  const std::size_t first = values.size();
  bool is_understood = true;
  while (!text.empty() && is_understood) {
    is_understood = parse_argument(text, values);
  }
  // Some kernels print futex's arguments in a way of its own. The call is still known to be made.
  for (std::size_t i = values.size() - first; !is_understood && i < argument_names.size(); ++i) {
    values.push_back({argument_names[i], Type::unsigned_integer});
  }
  values.insert(values.end(), memory_.begin(), memory_.end());
}

bool SyscallText::parse_exit(std::string_view text, std::vector<Value>& values) {
  constexpr Word first_narrow_error = 0xffff'f001;
  values.push_back({syscall_number_field, Type::integer});
  if (is_raw(text)) {
    parse_raw(text, values);
    return values.back().number.has_value();
  }
  std::optional<Word> result = text.starts_with("0x") ? parse_word(text) : std::nullopt;
  habits_.has_wide_words |= result && static_cast<std::uint64_t>(*result) > 0xffff'ffff;
  if (result && !habits_.has_wide_words && *result >= first_narrow_error) {
    result = static_cast<std::int32_t>(*result);
  }
  values.push_back({"ret", Type::integer, result});
  return result.has_value();
}

}  // namespace dtq::kernel
