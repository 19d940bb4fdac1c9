#include "runtime/trace/formats/strace/values.h"

#include <netinet/in.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "runtime/trace/arch/linux_constants.h"
#include "runtime/trace/formats/strace/scanning.h"

namespace dtq::strace {
namespace {

// Each length_of function measures what begins `text`, and gives npos if that does not end.

std::size_t length_of_string(std::string_view text) {
  for (std::size_t quote = text.find('"', 1); quote != npos; quote = text.find('"', quote + 1)) {
    const std::size_t backslashes = quote - 1 - text.find_last_not_of('\\', quote - 1);
    if (backslashes % 2 == 0) {
      return quote + 1;
    }
  }
  return npos;
}

std::size_t length_of_comment(std::string_view text) {
  const std::size_t end = text.find("*/", 2);
  return end == npos ? npos : end + 2;
}

// What -y and -Y add: </dev/null<char 1:3>>, <TCP:[127.0.0.1:80->127.0.0.1:4000]>, <sh>. In a
// path, < and > are escaped, but brackets and commas are not.
std::size_t length_of_annotation(std::string_view text) {
  const bool is_path = text.starts_with("</");
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!is_path && text[i] == '"') {
      i += std::min(length_of_string(text.substr(i)), text.size()) - 1;
    } else if (!is_path && text.substr(i).starts_with("->")) {
      ++i;
    } else if (text[i] == '<') {
      ++depth;
    } else if (text[i] == '>' && --depth == 0) {
      return i + 1;
    }
  }
  return npos;
}

// A part inside which no character has its usual meaning, or else one character.
std::size_t length_of_token(std::string_view text) {
  switch (text.front()) {
    case '"':
      return length_of_string(text);
    case '/':
      return text.starts_with("/*") ? length_of_comment(text) : 1;
    case '<':
      return text.starts_with("<<") ? 2 : length_of_annotation(text);
    default:
      return 1;
  }
}

// Passes over spaces, comments and annotations.
void take_asides(std::string_view& text) {
  take_spaces(text);
  while (text.starts_with("/*") || (text.starts_with('<') && !text.starts_with("<<"))) {
    const std::size_t length = length_of_token(text);
    if (length == npos) {
      return;
    }
    text.remove_prefix(length);
    take(text, "(deleted)");
    take_spaces(text);
  }
}

std::optional<Word> value_of_name(std::string_view name, std::string_view machine) {
  // strace counts real-time signals from the kernel's first, not from the C library's.
  constexpr Word first_real_time_signal = 32;
  if (name == "NULL") {
    return 0;
  }
  if (name == "SIGRTMIN") {
    return first_real_time_signal;
  }
  if (take(name, "SIGRT_")) {
    const std::optional<std::uint64_t> offset = take_decimal(name, 2);
    return offset ? std::optional(first_real_time_signal + static_cast<Word>(*offset))
                  : std::nullopt;
  }
  return find_linux_constant(name, machine);
}

std::optional<Word> take_flags(std::string_view& text, bool allows_macros,
                               std::string_view machine);

std::optional<Word> take_macro_call(std::string_view name, std::string_view& text) {
  std::array<std::uint64_t, 4> operands = {};
  std::size_t count = 0;
  do {
    const std::optional<Word> operand = take_flags(text, false, "");
    if (!operand || count == operands.size()) {
      return std::nullopt;
    }
    operands[count++] = static_cast<std::uint64_t>(*operand);
  } while (take(text, ", "));
  if (!take(text, ")")) {
    return std::nullopt;
  }
  if (name == "htons" && count == 1) {
    return htons(static_cast<std::uint16_t>(operands[0]));
  }
  if (name == "makedev" && count == 2) {
    return makedev(operands[0], operands[1]);
  }
  if (name == "_IOC" && count == 4) {
    return (operands[0] << 30) | (operands[1] << 8) | operands[2] | (operands[3] << 16);
  }
  return std::nullopt;
}

std::optional<Word> take_operand(std::string_view& text, bool allows_macros,
                                 std::string_view machine) {
  std::optional<Word> value = take_number(text);
  if (!value) {
    const std::string_view name = take_while(text, is_word_character);
    value = allows_macros && take(text, "(") ? take_macro_call(name, text)
                                             : value_of_name(name, machine);
  }
  take_asides(text);
  // Several ioctl requests can share one number: "SNDCTL_TMR_START or TCSETS".
  while (take(text, "or ")) {
    const std::optional<Word> other = value_of_name(take_while(text, is_word_character), machine);
    value = value ? value : other;
    take_asides(text);
  }
  return value;
}

std::optional<Word> take_flags(std::string_view& text, bool allows_macros,
                               std::string_view machine) {
  // With -X raw, strace can leave out a leading 0: "|0x800".
  take(text, "|");
  std::uint64_t flags = 0;
  do {
    const std::optional<Word> value = take_operand(text, allows_macros, machine);
    const std::optional<Word> shift = take(text, "<<") ? take_operand(text, false, machine) : 0;
    if (!value || !shift || *shift < 0 || *shift > 63) {
      return std::nullopt;
    }
    flags |= static_cast<std::uint64_t>(*value) << *shift;
  } while (take(text, "|"));
  return static_cast<Word>(flags);
}

// `text` follows a backslash, and is not empty.
char take_escape(std::string_view& text) {
  constexpr std::string_view letters = "abfnrtv";
  constexpr std::string_view controls = "\a\b\f\n\r\t\v";
  const bool is_hex = text.front() == 'x';
  const std::string_view digits = is_hex ? text.substr(1, 2) : text.substr(0, 3);
  unsigned code = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), code, is_hex ? 16 : 8);
  if (failure == std::errc()) {
    text.remove_prefix(static_cast<std::size_t>(end - text.begin()));
    return static_cast<char>(code);
  }
  const char c = text.front();
  text.remove_prefix(1);
  return letters.find(c) == npos ? c : controls[letters.find(c)];
}

}  // namespace

std::optional<Word> evaluate(std::string_view text, std::string_view machine) {
  const std::optional<Word> value = take_flags(text, true, machine);
  return text.empty() ? value : std::nullopt;
}

bool is_pointee(std::string_view text) {
  return text.starts_with('"') || text.starts_with('{') || text.starts_with('[') ||
         text.starts_with("~[") || text.starts_with("/*");
}

std::string_view take_value(std::string_view& text) {
  take_spaces(text);
  std::size_t end = 0;
  for (int depth = 0; end < text.size() && (depth > 0 || text[end] != ',');) {
    const char c = text[end];
    if (c == '"' || c == '/' || c == '<') {
      end += std::min(length_of_token(text.substr(end)), text.size() - end);
      continue;
    }
    depth += c == '(' || c == '[' || c == '{' ? 1 : 0;
    depth -= c == ')' || c == ']' || c == '}' ? 1 : 0;
    ++end;
  }
  std::string_view value = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  take_trailing_spaces(value);
  return value;
}

std::string_view take_label(std::string_view& text) {
  if (text.empty() || !is_lower(text.front())) {
    return {};
  }
  std::string_view rest = text;
  const std::string_view label = take_while(rest, is_word_character);
  if (!take(rest, "=")) {
    return {};
  }
  text = rest;
  return label;
}

void append_unescaped(std::string_view text, std::string& out) {
  while (!text.empty()) {
    out += take_until(text, "\\");
    if (!text.empty()) {
      out += take_escape(text);
    }
  }
}

bool take_string(std::string_view& text, LoggedString& out) {
  const std::size_t length = text.starts_with('"') ? length_of_string(text) : npos;
  if (length == npos) {
    return false;
  }
  out.bytes.clear();
  append_unescaped(text.substr(1, length - 2), out.bytes);
  text.remove_prefix(length);
  out.is_cut = take(text, "...");
  return true;
}

}  // namespace dtq::strace
