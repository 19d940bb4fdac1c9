#include "runtime/trace/formats/ftrace/ftrace_format.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/trace/formats/ftrace/ftrace_reader.h"
#include "runtime/trace/formats/kernel/scanning.h"

namespace dtq::ftrace {
namespace {

constexpr auto advice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"syscall", "enable the events `raw_syscalls` or `syscalls`"},
    {"sched",
     "enable the events `sched:sched_switch`, `sched:sched_waking` and `sched:sched_wakeup*`"},
    {"proc", "enable the events `task`, `sched:sched_process_*` and `signal`"},
    {"io", "enable the events `block:block_rq_issue` and `block:block_rq_complete`"},
    {"intr", "enable the events `irq`"},
    {"lockstat", "enable the events `lock:contention_*`"},
    {"profile", "ftrace takes no samples; `perf record -e cpu-clock` does"},
    {"event", "only events that occur in it have probes"},
    {"stack", "set ftrace's option `stacktrace`"},
    {"ustack", "set ftrace's option `userstacktrace`"},
    {"vtimestamp", "enable the event `sched:sched_switch`"},
    {"memory", "enable the events `syscalls` on a kernel that prints strings, or use strace"},
});

bool is_web_page(std::string_view head) {
  constexpr std::size_t title_limit = 4096;
  return head.starts_with('<') &&
         contains(head.substr(0, title_limit), "<title>Android System Trace</title>");
}

// atrace -z writes a zlib stream after its greeting.
bool is_packed_atrace(std::string_view head) {
  constexpr std::size_t greeting_limit = 64;
  return contains(head.substr(0, greeting_limit), "TRACE:\nx\x9c");
}

bool recognises(std::string_view head, bool is_whole) {
  return is_web_page(head) || is_packed_atrace(head) ||
         kernel::any_line(head, is_whole, [](std::string_view line) {
           // perf script shows a task that has exited as ":-1 -1".
           const std::optional<EventLine> parsed =
               contains(line, ":-1 ") ? std::nullopt : parse_event_line(line);
           return parsed ? kernel::is_likely_task_name(parsed->event.task_name)
                         : line.starts_with("# tracer: ");
         });
}

std::unique_ptr<Source> open(Input input, const SourceContext& context) {
  std::string name = input.name();
  if (is_packed_atrace(input.window())) {
    throw Error(fmt::format(
        "{} is from `atrace -z`; record without -z, or unpack it with `systrace --from-file`",
        name));
  }
  const bool is_page = is_web_page(input.window());
  return kernel::open_source(std::move(name), {"ftrace text", advice},
                             std::make_unique<FtraceReader>(std::move(input), is_page), context);
}

}  // namespace
}  // namespace dtq::ftrace

namespace dtq {

Format ftrace_format() {
  return {"ftrace", ftrace::recognises, ftrace::open};
}

}  // namespace dtq
