#include "runtime/sources/ftrace/ftrace_reader.h"

#include <fmt/core.h>

#include <array>

#include "runtime/abi/error.h"
#include "runtime/abi/stack_text.h"
#include "runtime/sources/kernel/frames.h"
#include "runtime/sources/kernel/scanning.h"

namespace dtq::ftrace {
namespace {

using namespace kernel;

// What trace-cmd report and atrace say before the events.
bool is_preamble(std::string_view line) {
  return line.starts_with("version = ") || line.starts_with("cpus=") || line == "TRACE:" ||
         line.starts_with("capturing trace") ||
         (line.starts_with("CPU ") && line.ends_with(" is empty"));
}

bool is_name_character(char c) {
  return is_word_character(c) || c == '.' || c == '-';
}

// A message begins with the function that wrote it, to which the options sym-offset and sym-addr
// add "+0x77/0x120" and " <ffffffff814e1967>".
void skip_symbol_details(std::string_view& text) {
  if (eat(text, "+0x")) {
    take_while(text, [](char c) { return is_hex_digit(c) || c == '/' || c == 'x'; });
  }
  if (text.starts_with(" <") && !text.starts_with(" <-")) {
    take_until(text, ">");
  }
}

// "/usr/lib/libc.so.6[+0xf8350] <00007f3d27f0cb70>", "?? <...>", or an address alone.
void append_user_frame(std::string& stack, std::string_view text, std::uint64_t address) {
  if (contains(text, "[+")) {
    const std::string_view path = take_until(text, "[+");
    append_frame(stack, path.substr(path.rfind('/') + 1), "",
                 static_cast<std::uint64_t>(parse_word(take_until(text, "]")).value_or(0)));
  } else {
    append_frame(stack, "", "", address);
  }
}

// "vfs_read", with perhaps "+0x9c/0x160" and " [module]".
void append_kernel_frame(std::string& stack, std::string_view text, std::uint64_t address) {
  std::string_view function = take_word(text);
  std::string_view module = take_word(text);
  if (!eat(module, "[") || !eat_last(module, "]")) {
    module = "vmlinux";
  }
  if (function.empty() || is_digit(function[0]) || function.starts_with("ffff")) {
    append_frame(stack, "", "",
                 static_cast<std::uint64_t>(parse_word(function, 16).value_or(address)));
  } else {
    append_frame(stack, module, take_until(function, "/"), 0);
  }
}

}  // namespace

// Says whether the line is part of the trace, and removes what quotes it.
bool FtraceReader::take_page_line(std::string_view& line) {
  eat_last(line, "\\n\\");
  if (trimmed(line).starts_with("# tracer:")) {
    is_in_trace_ = true;
  } else if (contains(line, "</script>") || line.ends_with("\";")) {
    is_in_trace_ = false;
    // The last event may share its line with the end of the script.
    line = line.substr(0, line.find("</script>"));
    eat_last(line, "\";");
    eat_last(line, "\\n");
    return parse_event_line(line).has_value();
  }
  return is_in_trace_;
}

bool FtraceReader::take_line(std::string_view line, EventStore& store) {
  if (is_web_page_ && !take_page_line(line)) {
    return true;
  }
  const bool is_comment = line.starts_with('#');
  if (const std::optional<EventLine> parsed = is_comment ? std::nullopt : parse_event_line(line)) {
    end_event(store);
    take_event(*parsed, store);
    return true;
  }
  line = trimmed(line);
  if (stack_ && eat(line, "=>")) {
    take_frame(trimmed(line));
    return stack_->frames.size() < max_stack;
  }
  if (line.starts_with('#')) {
    take_comment(line, store);
    return true;
  }
  return line.empty() || is_preamble(line) || take_lost_events(line, store);
}

void FtraceReader::take_comment(std::string_view line, EventStore& store) {
  if (line == "# tracer: function_graph") {
    throw Error(fmt::format(
        "{} is the text of the function_graph tracer, whose lines do not name their events; "
        "give dtq a trace.dat or `trace-cmd report` of it",
        store.input()));
  }
  if (!eat(line, "# entries-in-buffer/entries-written: ")) {
    return;
  }
  const auto kept = parse_as<std::uint64_t>(take_until(line, "/"));
  const auto written = parse_as<std::uint64_t>(take_word(line));
  if (kept && written && *written > *kept) {
    report_loss(Loss::events_lost, "the ring buffer was full, and the oldest were overwritten",
                store, *written - *kept);
  }
}

// "CPU:1 [LOST 12 EVENTS]" from the kernel, "CPU:1 [12 EVENTS DROPPED]" from trace-cmd. Either may
// lack the number.
bool FtraceReader::take_lost_events(std::string_view line, EventStore& store) {
  take_until(line, "CPU:");
  if (take_while(line, is_digit).empty() || !eat(line, " [") ||
      !(line.ends_with("EVENTS]") || line.ends_with("EVENTS DROPPED]"))) {
    return false;
  }
  eat(line, "LOST ");
  const std::uint64_t count = parse_as<std::uint64_t>(take_word(line)).value_or(0);
  report_loss(Loss::events_lost,
              count == 0 ? "the ring buffer overflowed" : "the ring buffer was full", store, count);
  return true;
}

void FtraceReader::take_event(const EventLine& line, EventStore& store) {
  note_event();
  if (line.is_in_ticks && !std::exchange(has_told_of_ticks_, true)) {
    store.notice("its clock does not count seconds, so `timestamp` and tick-N are in its units");
  }
  std::string_view text = line.text;
  const std::string_view name = take_while(text, is_name_character);
  skip_symbol_details(text);
  const bool is_named = !name.empty() && eat(text, ":") && (text.empty() || is_blank(text[0]));
  const bool is_user_stack = line.text == "<user stack trace>" || name == "user_stack";
  if (is_user_stack || line.text.starts_with("<stack trace") || name == "kernel_stack") {
    stack_ = {line.event, std::string(line.event.task_name), is_user_stack};
    // trace-cmd prints the first frame on this line, unless it has its plugin.
    if (contains(text, "=>")) {
      take_until(text, "=>");
      take_frame(trimmed(text));
    } else if (contains(text, "caller=")) {
      stack_->frames = unknown_frame;  // -R shows only bytes
    }
  } else if (name == "function" && is_named) {
    take_function({line.event, false, trimmed(text)}, store);
  } else if (is_named) {
    // Old Android kernels have no symbol for trace_marker's writer.
    events_.add(name == "0" ? "tracing_mark_write" : name, trimmed(text), line.event, store);
  } else if (contains(line.text, " <-") && !contains(line.text, "\"")) {
    take_function(line, store);
  } else if (!take_syscall(line, store)) {
    events_.add("ftrace:unknown", line.text, line.event, store);
  }
}

// "sys_read(fd: 3, buf: 7ffe0bab, count: 1)" or "sys_read -> 0x1".
bool FtraceReader::take_syscall(const EventLine& line, EventStore& store) {
  std::string_view text = line.text;
  if (!eat(text, "sys_") && !eat(text, "SyS_")) {
    return false;
  }
  const std::string_view call = take_while(text, is_word_character);
  const bool is_entry = eat(text, "(") && eat_last(text, ")");
  if (call.empty() || (!is_entry && !eat(text, " -> "))) {
    return false;
  }
  name_.assign(is_entry ? "sys_enter_" : "sys_exit_").append(call);
  events_.add(name_, text, line.event, store);
  return true;
}

// "schedule <-do_idle" from the kernel, and "schedule <-- do_idle" or "schedule" from trace-cmd.
void FtraceReader::take_function(const EventLine& line, EventStore& store) {
  const auto name_in = [](std::string_view text) {
    take_while(text, [](char c) { return is_blank(c) || c == '-'; });
    return take_while(text, is_name_character);
  };
  std::string_view rest = line.text;
  const std::string_view function = name_in(take_until(rest, " <-"));
  const std::string_view parent = name_in(rest);
  const std::array<Value, 3> values = {{
      {"trace", Value::Type::text, {}, line.text, true},
      {"ip", Value::Type::text, {}, function},
      {"parent_ip", parent.empty() ? Value::Type::missing_text : Value::Type::text, {}, parent},
  }};
  if (function_kind_ == nullptr) {
    function_kind_ = &store.kind("ftrace", "function", Role::tracepoint);
  }
  store.add(*function_kind_, line.event, values);
}

// An address may come last, as "<ffffffff813be46d>" or, from trace-cmd, "(ffffffff813be46d)".
void FtraceReader::take_frame(std::string_view text) {
  // Without its plugin, trace-cmd fills a short stack with zeros.
  if (stack_->frames.size() >= max_stack || text == "0" || text == "0x0") {
    return;
  }
  std::string_view before = text;
  std::string_view last = take_last_word(before);
  std::optional<Word> address;
  if ((eat(last, "<") && eat_last(last, ">")) || (eat(last, "(") && eat_last(last, ")"))) {
    address = parse_word(last, 16);
  }
  text = address ? trimmed(before) : text;
  if (stack_->is_user) {
    append_user_frame(
        stack_->frames, text,
        static_cast<std::uint64_t>(address.value_or(parse_word(text, 16).value_or(0))));
  } else {
    append_kernel_frame(stack_->frames, text, static_cast<std::uint64_t>(address.value_or(0)));
  }
}

void FtraceReader::end_event(EventStore& store) {
  if (!stack_) {
    return;
  }
  Event& event = stack_->event;
  event.task_name = stack_->task_name;
  (stack_->is_user ? event.user_stack : event.stack) = stack_->frames;
  store.attach_stacks(event);
  store.add(store.kind("ftrace", stack_->is_user ? "user_stack" : "kernel_stack", Role::tracepoint),
            event, std::span<const Value>());
  stack_.reset();
}

}  // namespace dtq::ftrace
