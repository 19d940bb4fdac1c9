#include "runtime/trace/formats/ftrace/line_syntax.h"

#include <algorithm>
#include <cstddef>

#include "runtime/base/word.h"
#include "runtime/trace/formats/kernel/text_reader.h"
#include "runtime/trace/model/event.h"

namespace dtq::ftrace {
namespace {

using namespace kernel;

// A name has 15 characters, but may follow an instance's or a file's.
constexpr std::size_t max_name_column = 256;
constexpr std::size_t padded_name_width = 16;

// "(   3979)" or "(-------)".
bool take_process(std::string_view& text, Occurrence& event) {
  if (!take(text, "(")) {
    return true;
  }
  take_while(text, is_blank);
  if (take_while(text, [](char c) { return c == '-'; }).empty()) {
    event.pid = parse_as<std::int32_t>(take_while(text, is_digit)).value_or(unknown_id);
  }
  const bool is_closed = take(text, ")");
  take_while(text, is_blank);
  return is_closed;
}

// "[001] d..2." or "1d..2.".
bool take_cpu_and_flags(std::string_view& text, Occurrence& event) {
  const bool has_brackets = take(text, "[");
  event.cpu = parse_as<std::int32_t>(take_while(text, is_digit)).value_or(unknown_cpu);
  if (event.cpu == unknown_cpu || (has_brackets && !take(text, "]"))) {
    return false;
  }
  if (has_brackets) {
    take_while(text, is_blank);
  }
  const std::string_view flags =
      text.empty() || is_digit(text[0])
          ? std::string_view()
          : take_while(text, [](char c) { return is_word_character(c) || c == '.'; });
  take_while(text, is_blank);
  return has_brackets || flags.size() >= 3;
}

bool take_time(std::string_view& text, EventLine& line) {
  constexpr Time max_count = 9'000'000'000'000'000;
  const std::string_view digits = take_while(text, [](char c) { return is_digit(c) || c == '.'; });
  std::optional<Time> time = contains(digits, ".") ? parse_seconds(digits) : parse_as<Time>(digits);
  if (!time) {
    return false;
  }
  // A mark after the unit tells how long it is to the next event.
  if (take(text, "us")) {
    take_while(text, [](char c) { return contains(" +!#*@$", {&c, 1}); });
    time = std::min(*time, max_count) * 1000;
  } else {
    line.is_in_ticks = !contains(digits, ".");
  }
  line.event.time = *time;
  return take(text, ":") && (text.empty() || is_blank(text[0]));
}

std::string_view name_in(std::string_view column) {
  // trace-cmd puts the name of an instance, and a colon, before the padded name.
  if (column.size() > padded_name_width) {
    const std::size_t colon = column.rfind(": ", column.size() - padded_name_width);
    column.remove_prefix(colon == std::string_view::npos ? 0 : colon + 1);
  }
  take_while(column, is_blank);
  return column == "<...>" || column == "<idle>" ? "" : column;
}

// From the dash between the name and the tid up to the time's colon.
bool take_columns(std::string_view& text, EventLine& line) {
  const std::optional<std::int32_t> tid = parse_as<std::int32_t>(take_while(text, is_digit));
  line.event.tid = tid.value_or(unknown_id);
  return tid && !take_while(text, is_blank).empty() && take_process(text, line.event) &&
         take_cpu_and_flags(text, line.event) && take_time(text, line);
}

bool take_leader(std::string_view& text, EventLine& line, RecentLeaders* recent) {
  const std::string_view start = text.substr(0, max_name_column);
  for (std::size_t dash = start.find('-'); dash != std::string_view::npos;
       dash = start.find('-', dash + 1)) {
    line = {};
    if (std::string_view rest = text.substr(dash + 1); take_columns(rest, line)) {
      line.event.task_name = name_in(text.substr(0, dash));
      if (recent != nullptr) {
        recent->remember(text, rest, line.event);
      }
      text = rest;
      return true;
    }
  }
  return false;
}

// A message begins with the function that wrote it, to which the options sym-offset and sym-addr
// add "+0x77/0x120" and " <ffffffff814e1967>".
void skip_symbol_details(std::string_view& text) {
  if (take(text, "+0x")) {
    take_while(text, [](char c) { return is_hex_digit(c) || c == '/' || c == 'x'; });
  }
  if (text.starts_with(" <") && !text.starts_with(" <-")) {
    take_until(text, ">");
  }
}

// "sys_read(fd: 3, buf: 7ffe0bab, count: 1)" or "sys_read -> 0x1".
std::optional<Entry> parse_syscall(std::string_view text, std::string& name) {
  if (!take(text, "sys_") && !take(text, "SyS_")) {
    return std::nullopt;
  }
  const std::string_view call = take_while(text, is_word_character);
  const bool is_entry = take(text, "(") && take_suffix(text, ")");
  if (call.empty() || (!is_entry && !take(text, " -> "))) {
    return std::nullopt;
  }
  name.assign(is_entry ? "sys_enter_" : "sys_exit_").append(call);
  return Entry{Entry::Type::tracepoint, name, text};
}

}  // namespace

Entry parse_entry(std::string_view text, std::string& scratch) {
  using enum Entry::Type;
  std::string_view rest = text;
  const std::string_view name = take_name(rest);
  skip_symbol_details(rest);
  const bool is_named = !name.empty() && take(rest, ":") && (rest.empty() || is_blank(rest[0]));
  if (text == "<user stack trace>" || name == "user_stack") {
    return {user_stack, {}, rest};
  }
  if (text.starts_with("<stack trace") || name == "kernel_stack") {
    return {kernel_stack, {}, rest};
  }
  if (is_named) {
    // Old Android kernels have no symbol for trace_marker's writer.
    return {name == "function" ? function : tracepoint, name == "0" ? "tracing_mark_write" : name,
            trimmed(rest)};
  }
  if (contains(text, " <-") && !contains(text, "\"")) {
    return {function, {}, text};
  }
  return parse_syscall(text, scratch).value_or(Entry{tracepoint, "ftrace:unknown", text});
}

std::optional<EventLine> parse_event_line(std::string_view line, RecentLeaders* recent) {
  std::optional<EventLine> parsed(std::in_place);
  if ((recent == nullptr || !recent->recall(line, parsed->event)) &&
      !take_leader(line, *parsed, recent)) {
    parsed.reset();
    return parsed;
  }
  take_while(line, is_blank);
  // trace-cmd report --ts-diff.
  if (line.starts_with("(+")) {
    take_until(line, ")");
    take_while(line, is_blank);
  }
  parsed->text = line;
  return parsed;
}

}  // namespace dtq::ftrace
