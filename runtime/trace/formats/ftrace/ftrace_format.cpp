#include "runtime/trace/formats/ftrace/ftrace_format.h"

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/abi/stack_text.h"
#include "runtime/base/error.h"
#include "runtime/base/input/input.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/ftrace/line_syntax.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/formats/kernel/learned_format.h"
#include "runtime/trace/formats/kernel/text_reader.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"

// Reads ftrace's text: the files `trace` and `trace_pipe`, `trace-cmd report`, and Android's
// systrace, which may be wrapped in a web page.
namespace dtq::ftrace {
namespace {

using namespace kernel;

constexpr auto advice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"syscall", "enable the events `raw_syscalls` or `syscalls`"},
    {"sched",
     "enable the events `sched:sched_switch`, `sched:sched_waking` and `sched:sched_wakeup*`"},
    {"proc", "enable the events `task`, `sched:sched_process_*` and `signal`"},
    {"io", "enable the events `block:block_rq_issue` and `block:block_rq_complete`"},
    {"intr", "enable the events `irq`"},
    {"tcp",
     "enable the events `sock:inet_sock_set_state` and `tcp:tcp_receive_reset`; `send` and "
     "`receive` need perf or trace-cmd"},
    {"lockstat", "enable the events `lock:contention_*`"},
    {"profile", "ftrace takes no samples; `perf record -e cpu-clock` does"},
    {"event", "only events that occur in it have probes"},
    {"stack", "set ftrace's option `stacktrace`"},
    {"ustack", "set ftrace's option `userstacktrace`"},
    {"vtimestamp", "enable the event `sched:sched_switch`"},
    {"memory", "enable the events `syscalls` on a kernel that prints strings, or use strace"},
});

// What trace-cmd report and atrace say before the events.
bool is_preamble(std::string_view line) {
  return line.starts_with("version = ") || line.starts_with("cpus=") || line == "TRACE:" ||
         line.starts_with("capturing trace") ||
         (line.starts_with("CPU ") && line.ends_with(" is empty"));
}

std::optional<EventLine> event_in(std::string_view line, RecentLeaders* recent = nullptr) {
  return line.starts_with('#') ? std::nullopt : parse_event_line(line, recent);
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

bool is_web_page(std::string_view head) {
  constexpr std::size_t title_limit = 4096;
  return head.starts_with('<') &&
         contains(head.substr(0, title_limit), "<title>Android System Trace</title>");
}

class FtraceDecoder final : public TextDecoder {
 public:
  using TextDecoder::TextDecoder;
  FtraceDecoder(Input& input, Contents& contents, TraceReport& report)
      : TextDecoder(input, contents, report),
        is_web_page_(is_web_page(input.window())),
        is_in_trace_(!is_web_page_) {}

  // How a line of a web page is quoted depends on the lines before it.
  std::unique_ptr<EventDecoder> copy(Input& input, TraceReport& report) const override {
    return is_web_page_ ? nullptr : std::make_unique<FtraceDecoder>(*this, input, report);
  }

 private:
  // A "<stack trace>" whose frames are being read.
  struct StackEntry {
    Occurrence event;
    std::string task_name;
    bool is_user;
    std::string frames = {};
  };

  std::optional<Time> time_of_event(std::string_view line) const override {
    const std::optional<EventLine> parsed = event_in(line);
    return parsed ? std::optional(parsed->event.time) : std::nullopt;
  }

  bool take_line(std::string_view line) override {
    if (is_web_page_ && !take_page_line(line)) {
      return true;
    }
    if (std::optional<EventLine> parsed = event_in(line, &leaders())) {
      end_event();
      take_event(*parsed);
      return true;
    }
    line = trimmed(line);
    if (stack_ && take(line, "=>")) {
      take_frame(trimmed(line));
      return stack_->frames.size() < max_stack;
    }
    if (line.starts_with('#')) {
      take_comment(line);
      return true;
    }
    return line.empty() || is_preamble(line) || take_lost_events(line);
  }

  void end_event() override {
    if (!stack_) {
      return;
    }
    Occurrence& event = stack_->event;
    event.task_name = stack_->task_name;
    (stack_->is_user ? event.user_stack : event.stack) = stack_->frames;
    event.flags |= loose_stack;
    const char* name = stack_->is_user ? "ftrace:user_stack" : "ftrace:kernel_stack";
    writer().add_tracepoint(tracepoints().type_of(name, writer()), event, std::span<const Value>());
    stack_.reset();
  }

  bool is_outside_trace() const override { return !is_in_trace_; }

  // Says whether the line is part of the trace, and removes what quotes it.
  bool take_page_line(std::string_view& line) {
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

  void take_comment(std::string_view line) {
    if (line == "# tracer: function_graph") {
      throw Error(fmt::format(
          "{} is the text of the function_graph tracer, whose lines do not name their events; "
          "give dtq a trace.dat or `trace-cmd report` of it",
          input()->name()));
    }
    if (!take(line, "# entries-in-buffer/entries-written: ")) {
      return;
    }
    const auto kept = parse_as<std::uint64_t>(take_until(line, "/"));
    const auto written = parse_as<std::uint64_t>(take_word(line));
    if (kept && written && *written > *kept) {
      report_loss(Loss::events_lost, "the ring buffer was full, and the oldest were overwritten",
                  *written - *kept);
    }
  }

  // "CPU:1 [LOST 12 EVENTS]" from the kernel, "CPU:1 [12 EVENTS DROPPED]" from trace-cmd. Either
  // may lack the number.
  bool take_lost_events(std::string_view line) {
    take_until(line, "CPU:");
    if (take_while(line, is_digit).empty() || !take(line, " [") ||
        !(line.ends_with("EVENTS]") || line.ends_with("EVENTS DROPPED]"))) {
      return false;
    }
    take(line, "LOST ");
    const std::uint64_t count = parse_as<std::uint64_t>(take_word(line)).value_or(0);
    report_loss(Loss::events_lost,
                count == 0 ? "the ring buffer overflowed" : "the ring buffer was full", count);
    return true;
  }

  void take_event(EventLine& line) {
    note_event();
    if (line.is_in_ticks && !std::exchange(has_told_of_ticks_, true)) {
      writer().notice(Notice::of(
          Bearing::gap_in_call_times, "odd-clock",
          "its clock does not count seconds, so `timestamp` and tick-N are in its units"));
    }
    const Entry entry = parse_entry(line.text, name_);
    if (entry.type == Entry::Type::tracepoint) {
      tracepoints().add(tracepoints().type_of(entry.name, writer()), entry.text, line.event,
                        writer());
    } else if (entry.type == Entry::Type::function) {
      take_function(line.event, entry.text);
    } else {
      begin_stack(line.event, entry);
    }
  }

  void begin_stack(const Occurrence& event, const Entry& entry) {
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
  void take_function(const Occurrence& event, std::string_view text) {
    const auto name_in = [](std::string_view part) {
      take_while(part, [](char c) { return is_blank(c) || c == '-'; });
      return take_name(part);
    };
    std::string_view rest = text;
    const std::string_view function = name_in(take_until(rest, " <-"));
    const std::string_view parent = name_in(rest);
    const std::array<Value, 3> values = {{
        {"trace", Value::Type::text, {}, text, true},
        {"ip", Value::Type::text, {}, function},
        {"parent_ip", parent.empty() ? Value::Type::missing_text : Value::Type::text, {}, parent},
    }};
    writer().add_tracepoint(tracepoints().type_of("ftrace:function", writer()), event, values);
  }

  // An address may come last, as "<ffffffff813be46d>" or, from trace-cmd, "(ffffffff813be46d)".
  void take_frame(std::string_view text) {
    // Without its plugin, trace-cmd fills a short stack with zeros.
    if (stack_->frames.size() >= max_stack || text == "0" || text == "0x0") {
      return;
    }
    std::string_view before = text;
    std::string_view last = take_last_word(before);
    std::optional<Word> address;
    if ((take(last, "<") && take_suffix(last, ">")) ||
        (take(last, "(") && take_suffix(last, ")"))) {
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

  bool is_web_page_ = false;
  bool is_in_trace_ = true;
  bool has_told_of_ticks_ = false;
  std::optional<StackEntry> stack_;
  std::string name_;
};

// atrace -z writes a zlib stream after its greeting.
bool is_packed_atrace(std::string_view head) {
  constexpr std::size_t greeting_limit = 64;
  return contains(head.substr(0, greeting_limit), "TRACE:\nx\x9c");
}

bool recognises(std::string_view head, bool is_whole) {
  return is_web_page(head) || is_packed_atrace(head) ||
         any_line(head, is_whole, [](std::string_view line) {
           // perf script shows a task that has exited as ":-1 -1".
           const std::optional<EventLine> parsed =
               contains(line, ":-1 ") ? std::nullopt : parse_event_line(line);
           return parsed ? is_likely_task_name(parsed->event.task_name)
                         : line.starts_with("# tracer: ");
         });
}

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  if (is_packed_atrace(input.window())) {
    throw Error(fmt::format(
        "{} is from `atrace -z`; record without -z, or unpack it with `systrace --from-file`",
        input.name()));
  }
  Contents contents = learned_contents(input.name(), "ftrace text", advice);
  contents.has_loose_stacks = true;
  return std::make_unique<TextReader<FtraceDecoder>>(std::move(input), std::move(contents),
                                                     context);
}

}  // namespace
}  // namespace dtq::ftrace

namespace dtq {

Format ftrace_format() {
  return {"ftrace", ftrace::recognises, ftrace::open};
}

}  // namespace dtq
