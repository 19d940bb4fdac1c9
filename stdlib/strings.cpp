#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include "runtime/base/output/visible_text.h"
#include "runtime/engine/machine.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

Word length(Machine& machine, Arguments arguments) {
  return static_cast<Word>(machine.text(arguments[0]).size());
}

Word join(Machine& machine, Arguments arguments) {
  return machine.make_string(
      std::string(machine.text(arguments[0])).append(machine.text(arguments[1])));
}

Word substring(Machine& machine, Arguments arguments) {
  const std::string_view text = machine.text(arguments[0]);
  const auto size = static_cast<Word>(text.size());
  const Word start = arguments[1] < 0 ? size + arguments[1] : arguments[1];
  Word end = size;
  if (arguments.size() > 2) {
    end = arguments[2] < 0 ? size + arguments[2] : start + arguments[2];
  }
  const Word first = std::clamp<Word>(start, 0, size);
  return machine.make_string(text.substr(first, std::clamp(end, first, size) - first));
}

Word first_index(Machine& machine, Arguments arguments) {
  const std::string_view text = machine.text(arguments[0]);
  const Word start = arguments.size() > 2 ? arguments[2] : 0;
  return static_cast<Word>(text.find(machine.text(arguments[1]),
                                     std::clamp<Word>(start, 0, static_cast<Word>(text.size()))));
}

Word last_index(Machine& machine, Arguments arguments) {
  const std::string_view wanted = machine.text(arguments[1]);
  if (arguments.size() > 2 && arguments[2] < 0) {
    return wanted.empty() ? 0 : -1;
  }
  return static_cast<Word>(
      machine.text(arguments[0]).rfind(wanted, arguments.size() > 2 ? arguments[2] : nowhere));
}

Word rest_from(Machine& machine, std::string_view text, std::size_t position) {
  return position == nowhere ? null_string : machine.make_string(text.substr(position));
}

Word from_first_character(Machine& machine, Arguments arguments) {
  const std::string_view text = machine.text(arguments[0]);
  const auto wanted = static_cast<char>(arguments[1]);
  return rest_from(machine, text, wanted == '\0' ? text.size() : text.find(wanted));
}

Word from_last_character(Machine& machine, Arguments arguments) {
  const std::string_view text = machine.text(arguments[0]);
  const auto wanted = static_cast<char>(arguments[1]);
  return rest_from(machine, text, wanted == '\0' ? text.size() : text.rfind(wanted));
}

Word from_substring(Machine& machine, Arguments arguments) {
  const std::string_view text = machine.text(arguments[0]);
  return rest_from(machine, text, text.find(machine.text(arguments[1])));
}

Word next_token(Machine& machine, Arguments arguments) {
  Word& left = machine.frame().tokens_left;
  left = arguments[0] != null_string ? arguments[0] : left;
  if (left == null_string) {
    throw Fault{FaultKind::bad_address, 0, "strtok() has had no string since the probe fired"};
  }
  const std::string_view text = machine.text(left);
  const std::string_view delimiters = machine.text(arguments[1]);
  const std::size_t start = std::min(text.find_first_not_of(delimiters), text.size());
  const std::size_t end = std::min(text.find_first_of(delimiters, start), text.size());
  left = machine.make_string(text.substr(end));
  return start == end ? null_string : machine.make_string(text.substr(start, end - start));
}

// NULL after the last.
Word part_at(Machine& machine, Arguments arguments) {
  const std::string_view text = machine.text(arguments[0]);
  const std::string_view separators = machine.text(arguments[1]);
  std::size_t start = text.find_first_not_of(separators);
  for (Word left = arguments[2]; left > 0; --left) {
    start = text.find_first_not_of(separators, text.find_first_of(separators, start));
  }
  return start == std::string_view::npos
             ? null_string
             : machine.make_string(
                   text.substr(start, text.find_first_of(separators, start) - start));
}

int base_of(Arguments arguments) {
  const Word base = arguments.size() > 1 ? arguments[1] : 10;
  if (base < 2 || base > 36) {
    throw Fault{FaultKind::illegal_operation, base, "the base must be 2 to 36"};
  }
  return static_cast<int>(base);
}

Word to_digits(Machine& machine, Arguments arguments) {
  const int base = base_of(arguments);
  std::array<char, 66> buffer = {};
  char* const first = buffer.data();
  char* const last = first + buffer.size();
  const auto written =
      base == 10 ? std::to_chars(first, last, arguments[0])
                 : std::to_chars(first, last, static_cast<std::uint64_t>(arguments[0]), base);
  const char* prefix = base == 16 ? "0x" : (base == 8 && arguments[0] != 0 ? "0" : "");
  return machine.make_string(prefix + std::string(first, written.ptr));
}

Word from_digits(Machine& machine, Arguments arguments) {
  const std::string text(machine.text(arguments[0]));
  return static_cast<Word>(std::strtoull(text.c_str(), nullptr, base_of(arguments)));
}

template <int (*Change)(int)>
Word change_case(Machine& machine, Arguments arguments) {
  std::string text(machine.text(arguments[0]));
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return Change(c); });
  return machine.make_string(text);
}

Word make_printable(Machine& machine, Arguments arguments) {
  return machine.make_string(visible(machine.text(arguments[0])));
}

}  // namespace

std::vector<Builtin> string_builtins() {
  constexpr Parameter text = typed("string", "text");
  constexpr Parameter part = typed("string", "part");
  constexpr Parameter start = typed("int", "start");
  constexpr Parameter base = optional(typed("int", "base"));
  return {
      {.name = "strlen",
       .result = "size_t",
       .parameters = {text},
       .evaluate = length,
       .only_reads_text = true,
       .doc = "The length in bytes."},
      {.name = "strjoin",
       .result = "string",
       .parameters = {typed("string", "first"), typed("string", "second")},
       .evaluate = join,
       .only_reads_text = true,
       .doc = "One string after the other."},
      {.name = "substr",
       .result = "string",
       .parameters = {text, start, optional(typed("int", "length"))},
       .evaluate = substring,
       .only_reads_text = true,
       .doc =
           "A part of the string. A negative `start` counts from the end, and a negative `length` "
           "leaves that many bytes off the end."},
      {.name = "index",
       .result = "int",
       .parameters = {text, part, optional(start)},
       .evaluate = first_index,
       .only_reads_text = true,
       .doc = "Where `part` first occurs, at or after `start`; -1 if nowhere."},
      {.name = "rindex",
       .result = "int",
       .parameters = {text, part, optional(start)},
       .evaluate = last_index,
       .only_reads_text = true,
       .doc = "Where `part` last occurs, at or before `start`; -1 if nowhere."},
      {.name = "strchr",
       .result = "string",
       .parameters = {text, typed("char", "c")},
       .evaluate = from_first_character,
       .only_reads_text = true,
       .doc = "The string from the first `c` on, or NULL."},
      {.name = "strrchr",
       .result = "string",
       .parameters = {text, typed("char", "c")},
       .evaluate = from_last_character,
       .only_reads_text = true,
       .doc = "The string from the last `c` on, or NULL."},
      {.name = "strstr",
       .result = "string",
       .parameters = {text, part},
       .evaluate = from_substring,
       .only_reads_text = true,
       .doc = "The string from the first `part` on, or NULL."},
      {.name = "strtok",
       .result = "string",
       .parameters = {{Takes::string_or_null, "string", "text"}, typed("string", "delimiters")},
       .evaluate = next_token,
       .doc = "The first token, or with a `text` of NULL the next one in this firing; NULL after "
              "the last."},
      {.name = "__part",
       .result = "string",
       .parameters = {text, typed("string", "separators"), typed("uint32_t", "position")},
       .evaluate = part_at,
       .only_reads_text = true,
       .is_addition = true},
      {.name = "lltostr",
       .result = "string",
       .parameters = {typed("int64_t", "number"), base},
       .evaluate = to_digits,
       .only_reads_text = true,
       .doc = "A number's digits. Base 16 gets `0x` before them, and base 8 a `0`."},
      {.name = "strtoll",
       .result = "int64_t",
       .parameters = {text, base},
       .evaluate = from_digits,
       .only_reads_text = true,
       .is_addition = true,
       .doc = "The number that the string begins with, or 0."},
      {.name = "printable",
       .result = "string",
       .parameters = {text},
       .evaluate = make_printable,
       .only_reads_text = true,
       .is_addition = true,
       .doc = "The string on one line: control characters, and bytes that are not UTF-8, become "
              "`\\n` or `\\x1b`."},
      {.name = "tolower",
       .result = "string",
       .parameters = {text},
       .evaluate = change_case<std::tolower>,
       .only_reads_text = true,
       .is_addition = true,
       .doc = "The string with its ASCII letters in lower case."},
      {.name = "toupper",
       .result = "string",
       .parameters = {text},
       .evaluate = change_case<std::toupper>,
       .only_reads_text = true,
       .is_addition = true,
       .doc = "The string with its ASCII letters in upper case."},
  };
}

}  // namespace dtq
