#include "runtime/trace/formats/perf_script/perf_script_format.h"

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "runtime/abi/options.h"
#include "runtime/base/input/input.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/kernel/event_text.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/formats/kernel/text_reader.h"
#include "runtime/trace/formats/perf_script/line_syntax.h"
#include "runtime/trace/formats/perf_script/script_reader.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/source.h"

namespace dtq::perf_script {
namespace {

using namespace kernel;

constexpr auto advice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"syscall", "record with `perf record -e 'raw_syscalls:*'`"},
    {"sched", "record with `perf record -a -e 'sched:*'`, or print with --show-switch-events"},
    {"proc", "print with `perf script --show-task-events`"},
    {"io", "record with `perf record -a -e 'block:*'`"},
    {"intr", "record with `perf record -a -e 'irq:*'`"},
    {"tcp",
     "record with `perf record -a -e sock:inet_sock_set_state,tcp:tcp_receive_reset`; `send` and "
     "`receive` need the perf.data itself"},
    {"lockstat", "record with `perf record -e 'lock:contention_*'`"},
    {"profile", "record with `perf record -e cpu-clock`, and print with `perf script -F +event`"},
    {"event", "only events that occur in it have probes"},
    {"cpu", "record with `perf record --sample-cpu`, and print with `perf script -F +cpu`"},
    {"timestamp", "print with `perf script -F +time`"},
    {"stack", "record with `perf record -g`"},
    {"ustack", "record with `perf record -g`"},
    {"memory", "record `syscalls:*` on a kernel whose tracepoints copy strings, or use strace"},
    {"args->addr", "record with `perf record -d`, and print with `perf script -F +addr`"},
    {"args->period", "print with `perf script -F +period`"},
});

// Many a log has a time and a colon, or a number and a word with one.
bool is_surely_sample(std::string_view line) {
  const std::optional<SampleLine> sample = parse_sample_line(line);
  if (!sample || line.starts_with('#') || !is_likely_task_name(sample->event.task_name)) {
    return false;
  }
  const bool has_cpu = sample->event.cpu != unknown_cpu;
  const bool has_task = sample->event.tid != unknown_id || has_cpu;
  std::string_view rest = sample->rest;
  if (trimmed(rest).starts_with("PERF_RECORD_") || (sample->has_time && take_last_frame(rest))) {
    return true;
  }
  if (sample->name.empty()) {
    return sample->has_time && has_task && rest.empty();
  }
  const EventName name = parse_event_name(sample->name);
  const bool is_known =
      name.is_tracepoint ? name.group == group_of(name.name) : name.group != "pmu";
  const bool looks_right = name.is_tracepoint || has_cpu || sample->period;
  return is_known || (sample->has_time && has_task && looks_right);
}

bool is_surely_frame(std::string_view line) {
  constexpr std::size_t address_end = 17;
  return line.starts_with('\t') && line.size() >= address_end &&
         is_hex_digit(line[address_end - 1]) &&
         (line.size() == address_end || line[address_end] == ' ') && parse_frame(line);
}

bool recognises(std::string_view head, bool is_whole) {
  return any_line(head, is_whole, [](std::string_view line) {
    return is_surely_sample(line) || is_surely_frame(line);
  });
}

class ScriptReader final : public TextReader<ScriptDecoder> {
 public:
  using TextReader::TextReader;

  void configure(const Options& /*options*/) override { decoder().choose_clock(); }
};

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  Contents contents = learned_contents(input.name(), "perf script text", advice);
  contents.tasks.is_system_wide = false;
  return std::make_unique<ScriptReader>(std::move(input), std::move(contents), context);
}

}  // namespace
}  // namespace dtq::perf_script

namespace dtq {

Format perf_script_format() {
  return {"perf script", perf_script::recognises, perf_script::open};
}

}  // namespace dtq
