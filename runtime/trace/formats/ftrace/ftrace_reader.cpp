#include "runtime/trace/formats/ftrace/ftrace_reader.h"

#include <fmt/core.h>

#include <array>

#include "runtime/abi/stack_text.h"
#include "runtime/base/error.h"
#include "runtime/trace/formats/kernel/frames.h"
#include "runtime/trace/formats/kernel/scanning.h"

namespace dtq::ftrace {
namespace {

using namespace kernel;

// What trace-cmd report and atrace say before the events.
bool is_preamble(std::string_view line) {
  return line.starts_with("version = ") || line.starts_with("cpus=") || line == "TRACE:" ||
         line.starts_with("capturing trace") ||
         (line.starts_with("CPU ") && line.ends_with(" is empty"));
}

std::optional<EventLine> event_in(std::string_view line) {
  return line.starts_with('#') ? std::nullopt : parse_event_line(line);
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
  if (!take(module, "[") || !take_suffix(module, "]")) {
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

void FtraceReader::DecodedLines::decode(const WholeLines& whole) {
  std::string name;
  lines.resize(whole.size());
  for (std::size_t index = 0; index < whole.size(); ++index) {
    Line& line = lines[index];
    line = {event_in(text_of(whole[index]).value_or(""))};
    if (!line.event) {
      continue;
    }
    const Entry entry = parse_entry(line.event->text, name);
    if (entry.type == Entry::Type::tracepoint) {
      line.packed = packer.pack(entry.name, entry.text);
    }
  }
}

// How a line of a web page is quoted depends on the lines before it.
void FtraceReader::share_work(std::size_t jobs) {
  if (!is_web_page_) {
    ahead_.emplace(input(), jobs, [this](DecodedLines& lines) { lines.packer.prepare(events_); });
  }
}

std::optional<std::size_t> FtraceReader::find_decoded() {
  decoded_ = ahead_ ? ahead_->find() : Ahead::Found();
  return decoded_ ? std::optional<std::size_t>(decoded_.length) : std::nullopt;
}

// Says whether the line is part of the trace, and removes what quotes it.
bool FtraceReader::take_page_line(std::string_view& line) {
  take_suffix(line, "\\n\\");
  if (trimmed(line).starts_with("# tracer:")) {
    is_in_trace_ = true;
  } else if (contains(line, "</script>") || line.ends_with("\";")) {
    is_in_trace_ = false;
    // The last event may share its line with the end of the script.
    line = line.substr(0, line.find("</script>"));
    take_suffix(line, "\";");
    take_suffix(line, "\\n");
    return parse_event_line(line).has_value();
  }
  return is_in_trace_;
}

bool FtraceReader::take_line(std::string_view line, EventStore& store) {
  if (is_web_page_ && !take_page_line(line)) {
    return true;
  }
  if (const std::optional<EventLine> parsed = decoded_ ? decoded_line().event : event_in(line)) {
    end_event(store);
    take_event(*parsed, store);
    return true;
  }
  line = trimmed(line);
  if (stack_ && take(line, "=>")) {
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
  if (!take(line, "# entries-in-buffer/entries-written: ")) {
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
  if (take_while(line, is_digit).empty() || !take(line, " [") ||
      !(line.ends_with("EVENTS]") || line.ends_with("EVENTS DROPPED]"))) {
    return false;
  }
  take(line, "LOST ");
  const std::uint64_t count = parse_as<std::uint64_t>(take_word(line)).value_or(0);
  report_loss(Loss::events_lost,
              count == 0 ? "the ring buffer overflowed" : "the ring buffer was full", store, count);
  return true;
}

void FtraceReader::take_event(const EventLine& line, EventStore& store) {
  note_event();
  if (line.is_in_ticks && !std::exchange(has_told_of_ticks_, true)) {
    store.notice(
        Notice::of(Bearing::gap_in_call_times, "odd-clock",
                   "its clock does not count seconds, so `timestamp` and tick-N are in its units"));
  }
  if (decoded_ &&
      events_.add(decoded_line().packed, decoded_.decoded->packer.payloads(), line.event, store)) {
    return;
  }
  const Entry entry = parse_entry(line.text, name_);
  if (entry.type == Entry::Type::tracepoint) {
    events_.add(entry.name, entry.text, line.event, store);
  } else if (entry.type == Entry::Type::function) {
    take_function({line.event, false, entry.text}, store);
  } else {
    begin_stack(line.event, entry);
  }
}

void FtraceReader::begin_stack(const Event& event, const Entry& entry) {
  stack_ = {event, std::string(event.task_name), entry.type == Entry::Type::user_stack};
  // trace-cmd prints the first frame on this line, unless it has its plugin.
  std::string_view text = entry.text;
  if (contains(text, "=>")) {
    take_until(text, "=>");
    take_frame(trimmed(text));
  } else if (contains(text, "caller=")) {
    stack_->frames = unknown_frame;  // -R shows only bytes
  }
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
  if ((take(last, "<") && take_suffix(last, ">")) || (take(last, "(") && take_suffix(last, ")"))) {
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
