#include "stdlib/shell_command.h"

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "runtime/engine/output/formatted_text.h"

namespace dtq {
namespace {

// The quotation mark that is open at the end of a command, or else 0.
char open_quote(std::string_view command) {
  // Quoting starts anew within `$(` and within backquotes.
  std::string open(1, '\0');
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char next = command[i];
    const char within = open.back();
    if (next == (within == '(' ? ')' : within)) {
      open.pop_back();
    } else if (within == '\'') {
      continue;
    } else if (next == '\\') {
      ++i;
    } else if (next == '"' || next == '`' || (next == '\'' && within != '"') ||
               (next == '(' && (within != '"' || command[i - 1] == '$'))) {
      open += next;
    }
  }
  return open.back() == '"' || open.back() == '\'' ? open.back() : '\0';
}

std::string reference(std::size_t position, char quote) {
  if (quote == '"') {
    return fmt::format("${{{}}}", position);
  }
  return fmt::format("{0}\"${{{1}}}\"{0}", quote == '\'' ? "'" : "", position);
}

}  // namespace

std::vector<std::string> shell_command(const Action& action, Arguments arguments,
                                       const StringPool& strings) {
  std::string command;
  std::vector<std::string> texts;
  std::size_t next = 0;
  for (Conversion conversion : action.format->conversions) {
    command += std::exchange(conversion.prefix, {});
    const std::size_t count =
        1 + (conversion.takes_width ? 1 : 0) + (conversion.takes_precision ? 1 : 0);
    const bool is_number =
        std::string_view("diouxXpeEfgG").find(conversion.letter) != std::string_view::npos;
    const bool is_safe = is_number || action.are_literals[next + count - 1];
    append_formatted(is_safe ? command : texts.emplace_back(), {{conversion}, ""},
                     std::span(action.types).subspan(next, count), arguments.subspan(next, count),
                     strings);
    command += is_safe ? "" : reference(texts.size(), open_quote(command));
    next += count;
  }
  texts.insert(texts.begin(), {"/bin/sh", "-c", command + action.format->suffix, "sh"});
  return texts;
}

}  // namespace dtq
