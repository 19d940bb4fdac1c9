#include "runtime/trace/formats/strace/strace_format.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/options.h"
#include "runtime/abi/probe.h"
#include "runtime/base/input/input.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/threads/job_count.h"
#include "runtime/trace/formats/strace/call_events.h"
#include "runtime/trace/formats/strace/call_table.h"
#include "runtime/trace/formats/strace/leader.h"
#include "runtime/trace/formats/strace/log_file.h"
#include "runtime/trace/formats/strace/log_folder.h"
#include "runtime/trace/formats/strace/process_tracker.h"
#include "runtime/trace/formats/strace/record.h"
#include "runtime/trace/formats/strace/survey.h"
#include "runtime/trace/formats/strace/timeline.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/coverage.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/source.h"

namespace dtq::strace {
namespace {

using namespace std::chrono_literals;

// How many events a return can be logged after its time, and still be put in its place.
constexpr std::uint64_t reorder_window = 2048;

constexpr std::string_view for_times = "record with `strace -f -ttt -T`";
constexpr std::string_view for_perf =
    "strace sees only system calls, signals and exits; record with `perf record`";
constexpr auto advice_by_lack = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"timestamp", for_times},
    {"walltimestamp", for_times},
    {"memory", "record with `strace -s 4096`, and without `-e raw=`"},
    {"ustack", "record with `strace -k`"},
    {"stack", "kernel stacks take `perf record -g`, or live tracing"},
    {"ppid", "record from the start with `strace -f`, and include %process in `-e trace=`"},
    {"cpu", for_perf},
    {"sched", for_perf},
    {"profile", for_perf},
    {"event", for_perf},
});

// A log does not say what `-e trace=` left out of it, but the start of a program shows it.
class StartUp {
 public:
  void look_at(const Record& record) {
    constexpr int most_calls = 64;
    if (calls_ < most_calls && record.kind == RecordKind::call) [[unlikely]] {
      begins_with_exec_ |= calls_++ == 0 && replaces_program(record.call->role);
      has_library_ |= contains(record.arguments, "MAP_DENYWRITE");
      has_loader_ |= contains(record.arguments, "\"/etc/ld.so.");
    }
  }

  // Whether calls that the program must have made are not in the log. `count` tells how often a
  // call is.
  bool shows_filter(const std::function<std::uint64_t(std::string_view)>& count) const {
    const auto has = [&](std::initializer_list<std::string_view> calls) {
      return std::ranges::any_of(calls, [&](std::string_view call) { return count(call) > 0; });
    };
    // Every C library and runtime makes one of these, and none is in a class such as %file or
    // %memory.
    const bool sets_up = has({"arch_prctl", "set_thread_area", "set_tls", "set_tid_address",
                              "sched_getaffinity", "getrlimit", "uname"});
    const bool has_heap = sets_up || has({"brk"});
    const std::uint64_t mappings = count("mmap") + count("mmap2");
    if ((has_loader_ && (!has_heap || !has({"close"}))) ||
        (has_library_ && sets_up && !has({"open", "openat"}))) {
      return true;
    }
    if (!begins_with_exec_) {
      return false;
    }
    const bool maps_libraries = mappings >= 4;
    return (maps_libraries && (!has_heap || (!sets_up && has({"mprotect"})))) ||
           (!has_heap && mappings == 0 && !has({"close"}));
  }

 private:
  int calls_ = 0;
  bool begins_with_exec_ = false;
  bool has_loader_ = false;
  bool has_library_ = false;
};

// A log or a folder, ready to be read.
struct OpenLog {
  std::string name;
  std::unique_ptr<CallTable> calls;
  std::unique_ptr<RecordStream> records = {};
  Stamp stamp;
  FirstThread first;
  std::uint64_t window;
  bool has_frames;
  bool shows_paths;
};

// What a line means depends on those before it, so only the syntax is read on other threads.
class LogReader final : public Reader, EventDecoder {
 public:
  LogReader(OpenLog log, const SourceContext& context);

  EventDecoder& decoder() override { return *this; }
  const Input* stream() override { return log_.records->pipe(); }
  void configure(const Options& options) override { jobs_ = job_count(options.jobs); }

  // Most logs show no paths, so the probe is there only if one is seen or a script asks for it.
  bool discover(const ProbeName& pattern) override {
    if (pattern.provider == "snapshot" &&
        (pattern.name == "descriptor" || pattern.name == "socket")) {
      calls_.offer_descriptors();
    }
    // That provider counts calls, and looks for them by name.
    if (pattern.provider == "sysinfo") {
      calls_.offer({});
    } else if (!pattern.function.empty()) {
      calls_.offer(pattern);
    }
    return false;
  }

  void discover_field(std::string_view path) override {
    if (path == every_call) {
      calls_.offer({});
    }
  }

  void start(const CapturePlan& plan) override {
    if (jobs_ > 1) {
      log_.records->share_work(jobs_);
    }
    // A clause that prints may show a probe's id, which must not depend on the log.
    if (plan.acts_before_end) {
      calls_.offer({});
    }
    calls_.start(plan);
    processes_.start(plan);
    timeline_.start(plan, log_.has_frames);
  }

  void explain(ProbeFilter& filter, bool has_ended) override {
    if (has_ended) {
      tell_of_filter(filter);
      processes_.finish(filter);
    }
  }

 private:
  ReadStatus decode(EventBlock& events, std::uint64_t until) override;
  void rest(EventBlock& events, bool is_silent) override {
    is_at_rest_ = is_silent;
    timeline_.aim(events);
    timeline_.lose_patience();
  }
  void tell_of_filter(ProbeFilter& filter);

  OpenLog log_;
  SourceContext context_;
  std::size_t jobs_ = 1;
  CallEvents calls_;
  ProcessTracker processes_;
  Timeline timeline_;
  StartUp start_up_;
  Record record_;
  bool is_at_rest_ = true;
};

LogReader::LogReader(OpenLog log, const SourceContext& context)
    : log_(std::move(log)),
      context_(context),
      calls_(*log_.calls, contents, context),
      processes_(log_.name, log_.first, context),
      timeline_(log_.stamp != Stamp::none, log_.window, calls_, processes_, context.report) {
  contents.name = log_.name;
  contents.info = {.format = "strace log",
                   .has_timestamps = log_.stamp != Stamp::none,
                   .target_pid = log_.first.id};
  if (log_.stamp == Stamp::since_epoch) {
    contents.info.wall_clock_offset = 0;
  }
  contents.advice = advice_by_lack;
  contents.arrival = Arrival::promised;
  // The timeline has limits of its own.
  contents.window = std::numeric_limits<std::size_t>::max();
  contents.patience = 250ms;
  contents.tasks = {.forks = true,
                    .names = true,
                    .exec_paths = true,
                    .execs = true,
                    .exec_failures = true,
                    .exits = true,
                    .signals_sent = true,
                    .signals_handled = true,
                    .is_tracer_log = true};
  contents.has_user_stacks = log_.has_frames;
  // One call is enough for a description without a function to match.
  if (or_defaults(context.read_options).lists_calls_on_demand) {
    calls_.number(*log_.calls->find("exit_group"));
  } else {
    calls_.offer({});
  }
  if (log_.shows_paths) {
    calls_.offer_descriptors();
  }
}

ReadStatus LogReader::decode(EventBlock& events, std::uint64_t /*until*/) {
  timeline_.aim(events);
  ReadStatus status = ReadStatus::ready;
  while (!timeline_.is_run_over() && (status = log_.records->next(record_)) == ReadStatus::ready) {
    start_up_.look_at(record_);
    timeline_.add(record_);
  }
  if (status == ReadStatus::ended) {
    timeline_.finish();
  } else {
    timeline_.pause();
  }
  // What comes after a silence has all of the patience before it, and need not wait for twice that.
  if (status == ReadStatus::pending && std::exchange(is_at_rest_, false)) {
    timeline_.lose_patience();
  }
  return status;
}

void LogReader::tell_of_filter(ProbeFilter& filter) {
  const auto count = [&](std::string_view call) -> std::uint64_t {
    const std::optional<ProbeId> probe =
        context_.catalogue.find({"syscall", "vmlinux", std::string(call), "entry"});
    return probe ? filter[*probe].occurrences : 0;
  };
  const bool is_whole = !context_.stop.is_raised() && context_.report.losses().empty();
  const bool lacks_exits = processes_.lacks_exit_calls();
  if ((lacks_exits || (is_whole && start_up_.shows_filter(count))) &&
      hides_events(Bearing::gap_in_calls, context_.catalogue, filter)) {
    context_.report.add_notice(Notice::of(
        Bearing::gap_in_calls, "log-filtered",
        "{}: the log {}, so it leaves out some calls; record with `strace -f`, and without `-e "
        "trace=`",
        log_.name,
        lacks_exits ? "has an exit but no exit_group" : "lacks part of every program's start"));
  }
}

bool has_paths(const Input& input) {
  return contains(input.window().substr(0, 64 << 10), "</");
}

std::unique_ptr<Reader> open_file(Input input, const SourceContext& context) {
  const Layout layout = find_first_leader(input.window()).value_or(Leader()).layout;
  auto calls = std::make_unique<CallTable>();
  FirstThread first = find_first_thread(input, layout, *calls, context.stop);
  // "trace.1" is more likely a rotated log than that of process 1.
  constexpr std::int32_t least_likely_id = 100;
  const std::int32_t named_id = id_in_file_name(input.name());
  if (first.id == 0 && named_id >= least_likely_id && !contains(input.window(), "[pid ")) {
    first = {.id = named_id, .is_from_file_name = true};
  }
  OpenLog log = {.name = input.name(),
                 .calls = std::move(calls),
                 .stamp = layout.stamp,
                 .first = first,
                 .window = layout.stamp == Stamp::none ? 0 : reorder_window,
                 .has_frames = find_frames(input, context.stop),
                 .shows_paths = has_paths(input)};
  log.records = read_log_file(std::move(input), {layout, first.id}, *log.calls, context.report);
  return std::make_unique<LogReader>(std::move(log), context);
}

std::unique_ptr<Reader> open_folder(const std::string& path, const SourceContext& context) {
  auto calls = std::make_unique<CallTable>();
  std::optional<LogFolder> folder = read_log_folder(path, *calls, context);
  if (!folder) {
    return nullptr;
  }
  Input first_log(folder->first_path, context.stop);
  // A thread's own file has each call on one line, so nothing comes late.
  return std::make_unique<LogReader>(OpenLog{path,
                                             std::move(calls),
                                             std::move(folder->records),
                                             folder->stamp,
                                             {folder->first_id},
                                             0,
                                             find_frames(first_log, context.stop),
                                             has_paths(first_log)},
                                     context);
}

}  // namespace
}  // namespace dtq::strace

namespace dtq {

Format strace_format() {
  return {"strace", strace::is_strace_log, strace::open_file, strace::open_folder};
}

}  // namespace dtq
