#include "compiler/source/diagnostic.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/source/foreign_idioms.h"

namespace dtq {
namespace {

// One column for each character, and nothing that a terminal would act on.
std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return result;
}

// The source line, cut to a window around the place if it is long, with a caret under the place.
std::string excerpt(const SourceFile::Position& position, std::size_t length) {
  constexpr std::size_t context = 60;
  const std::string_view line = position.line_text;
  const std::size_t at = position.offset_in_line;
  const std::size_t first = at > context + 20 ? at - context : 0;
  const std::size_t end = std::min(line.size(), std::max(at + context, first + (2 * context)));

  const std::string before = (first > 0 ? "..." : "") + printable(line.substr(first, at - first));
  const std::string after = printable(line.substr(at, end - at));
  const std::size_t marked = std::max<std::size_t>(count_characters(after.substr(0, length)), 1);
  return fmt::format("{:>5} | {}{}{}\n      | {}^{}", position.line, before, after,
                     end < line.size() ? "..." : "", std::string(count_characters(before), ' '),
                     std::string(marked - 1, '~'));
}

std::string render(std::string_view severity, const Location& where, std::string_view cause,
                   std::string_view hint) {
  const SourceFile::Position position = where.file->position(where.offset);
  return fmt::format("{}:{}:{}: {}: {}\n{}{}{}", position.file, position.line, position.column,
                     severity, printable(cause), excerpt(position, where.length),
                     hint.empty() ? "" : "\n      = ", hint);
}

}  // namespace

void fail(const Location& where, std::string_view cause, std::string_view hint) {
  // Another language's syntax trips any stage, which cannot then know the real cause.
  const std::string foreign = foreign_syntax_hint(where);
  throw CompileError(render("error", where, cause, foreign.empty() ? hint : foreign));
}

void Warnings::add(const Location& where, std::string_view cause, std::string_view hint) {
  add_rendered(render("warning", where, cause, hint));
}

void Warnings::add_rendered(std::string message) {
  if (std::ranges::find(messages_, message) == messages_.end()) {
    messages_.push_back(std::move(message));
  }
}

}  // namespace dtq
