#include "runtime/trace/pipeline/live_source.h"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/frame.h"
#include "runtime/abi/options.h"
#include "runtime/abi/probe.h"
#include "runtime/abi/symbol.h"
#include "runtime/base/clock.h"
#include "runtime/base/error.h"
#include "runtime/base/word.h"
#include "runtime/trace/live/abilities.h"
#include "runtime/trace/live/app/app_probes.h"
#include "runtime/trace/live/app/collector.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/command.h"
#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/live_probes.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/live/repeated_rows.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/order/sorter.h"
#include "runtime/trace/pipeline/pipeline.h"
#include "runtime/trace/providers/held_rows.h"
#include "runtime/trace/providers/task_events.h"
#include "runtime/trace/symbols/text_file.h"

namespace dtq::live {
namespace {

constexpr Time millisecond = 1'000'000;

// Events wait in the queue while the script is slower than they come, up to this many bytes. After
// that the back end's own buffers fill.
constexpr std::size_t most_backlog = std::size_t{256} << 20;

Time now() {
  return read_clock(CLOCK_MONOTONIC);
}

bool needs_only_clock(const ProbeName& pattern) {
  const std::string& name = pattern.name;
  return name == "BEGIN" || name == "END" || name == "ERROR" || name.starts_with("tick-") ||
         pattern.provider == "dtrace";
}

void require_process(std::int32_t pid) {
  const TaskStatus status(pid);
  if (!status.is_process_running()) {
    throw Error(
        fmt::format("there is no process {}{}", pid, status ? " any more: it has ended" : ""));
  }
  if (status.number("Tgid") != pid) {
    throw Error(fmt::format("{} is a thread of process {}; trace that, and test `tid`", pid,
                            status.number("Tgid")));
  }
  if (pid == getpid()) {
    throw Error("dtq cannot trace itself");
  }
}

// Both would make answers wrong without a sign.
void require_plain_namespaces() {
  std::error_code ignored;
  if (std::filesystem::read_symlink("/proc/self", ignored) != std::to_string(getpid())) {
    throw Error(
        "live tracing needs a /proc of dtq's own pid namespace, as from `unshare --mount-proc`");
  }
  const std::string offsets = symbols::read_text_file("/proc/self/timens_offsets");
  if (offsets.find_first_of("123456789") < offsets.find('\n')) {
    throw Error("live tracing cannot be done in a time namespace that moves the monotonic clock");
  }
}

std::vector<Time> tick_periods(const CapturePlan& plan) {
  constexpr std::string_view prefix = "tick-";
  std::vector<Time> periods;
  for (const Enabling& enabling : plan.enablings) {
    const std::string_view name = enabling.pattern.name;
    if (const auto period =
            name.starts_with(prefix) ? parse_interval(name.substr(prefix.size())) : std::nullopt) {
      periods.push_back(*period);
    }
  }
  return periods;
}

// Whether the run needs the kernel to tell of nothing but the target's end.
bool needs_only_app_probes(const Catalogue& catalogue, ProbeFilter& filter,
                           const Request& request) {
  for (ProbeId probe = 0; probe < catalogue.size(); ++probe) {
    if (filter[probe].is_enabled && catalogue[probe].name.provider != "app" &&
        catalogue[probe].signature != catalogue.own_signature()) {
      return false;
    }
  }
  return !request.mappings && !request.credentials && !request.cgroups && !request.switches;
}

class LiveSource final : public Source {
 public:
  LiveSource(const LiveTarget& target, const SourceContext& context);

  void configure(const Options& options) override;
  bool discover(const ProbeName& pattern) override;
  void discover_field(std::string_view path) override;

  const TraceInfo& info() const override { return contents_.info; }
  std::string advice(std::string_view missing) const override {
    return probes_ ? probes_->advice(missing) : "";
  }
  void start(ProbeFilter& filter) override;
  bool read(Batch& batch) override {
    return held_->read(batch, [&] { return fill(batch); });
  }
  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) override {
    return pipeline_->router().find_symbol(row, space, address);
  }

 private:
  LiveProbes& probes();
  std::unique_ptr<Backend> attach_backend(ProbeFilter& filter);
  void start_collector();
  bool fill(Batch& batch);
  void gather_found_tasks();
  void gather();
  void wait() const;
  void drain();
  void watch_target();
  void tell_of_command() const;
  bool is_stopping() const { return context_.stop.is_raised() || now() - origin_ >= duration_; }

  SourceContext context_;
  std::optional<Command> command_;
  Target target_;
  Contents contents_;
  Options options_;
  std::optional<Pipeline> pipeline_;
  std::optional<LiveProbes> probes_;
  Request request_;
  EventQueue queue_;
  std::unique_ptr<Backend> backend_;
  bool is_only_watching_ = false;
  std::optional<app::Collector> collector_;
  std::optional<HeldRows> held_;
  std::optional<RepeatedRows> repeated_;

  std::vector<Time> tick_periods_;
  Time origin_ = 0;
  Time duration_ = ~Time{0};
  Time last_drain_ = 0;
  // How far the back end's events are behind the clock.
  Time lag_ = 0;
  std::optional<Time> target_end_;
  bool is_released_ = false;
  bool has_backlog_ = false;
  bool has_ended_ = false;
};

LiveSource::LiveSource(const LiveTarget& target, const SourceContext& context)
    : context_(context), target_{target.pid, nullptr, target.other_pids}, queue_(context.report) {
  if (target.command) {
    command_.emplace(*target.command, target.command_output);
    target_ = {command_->pid(), &*command_};
  } else if (target.cgroup) {
    target_ = {.cgroup = Cgroup::find(*target.cgroup)};
  } else {
    std::ranges::for_each(target_.roots(), require_process);
  }
  duration_ = target.duration.value_or(duration_);
  utsname system = {};
  uname(&system);
  contents_.info = {
      .format = "live trace",
      .has_timestamps = true,
      .wall_clock_offset = static_cast<std::int64_t>(read_clock(CLOCK_REALTIME) - now()),
      .target_pid = target_.pid,
      .is_live = true,
      .architecture = system.machine};
}

void LiveSource::configure(const Options& options) {
  if (options.backend != "auto" && options.backend != "bpf" && options.backend != "ptrace") {
    throw Error(
        fmt::format("there is no back end `{}`: it is `bpf`, `ptrace` or `auto`", options.backend));
  }
  options_ = options;
  request_.buffer_size = options.buffer_size;
  request_.copy_size = options.copy_size;
  request_.user_stack_size = options.user_stack_size;
}

LiveProbes& LiveSource::probes() {
  if (!probes_) {
    require_plain_namespaces();
    const Abilities abilities = Abilities::find(options_.backend);
    describe_live_trace(abilities, target_, contents_);
    probes_.emplace(pipeline_.emplace(contents_, context_).router(), contents_, abilities, target_,
                    options_);
  }
  return *probes_;
}

bool LiveSource::discover(const ProbeName& pattern) {
  return !needs_only_clock(pattern) && probes().discover(pattern);
}

void LiveSource::discover_field(std::string_view path) {
  if (probes_) {
    probes_->discover_field(path);
  }
}

void LiveSource::start(ProbeFilter& filter) {
  const Abilities& abilities = probes().abilities();
  if (!target_.pid && abilities.lacks_bpf) {
    throw Error(
        fmt::format("tracing {} needs {}; a command (-c) or a process (-p) "
                    "of your own needs no privilege, and nor does a recording (-r)",
                    target_.cgroup ? "a cgroup" : "the whole system", *abilities.lacks_bpf));
  }
  pipeline_->start(filter);
  held_.emplace(filter.plan(), pipeline_->router().symbolizer(), context_.report,
                command_ ? std::optional(command_->pid()) : std::nullopt);
  probes_->start(request_);
  if (request_.may_tally_calls) {
    repeated_.emplace(filter.plan());
  }
  tick_periods_ = tick_periods(filter.plan());
  backend_ = attach_backend(filter);
  origin_ = now();
  start_collector();
}

std::unique_ptr<Backend> LiveSource::attach_backend(ProbeFilter& filter) {
  if (probes_->abilities().has_bpf()) {
    return attach_bpf(target_, request_, queue_);
  }
  if (options_.backend != "auto" || probes_->app_probes().sites().is_empty() ||
      !needs_only_app_probes(context_.catalogue, filter, request_)) {
    return attach_ptrace(target_, request_, queue_);
  }
  if (filter.plan().reads_execname) {
    try {
      return attach_ptrace(target_, request_, queue_);
    } catch (const Error&) {
      context_.report.add_notice(Notice::remark(
          "first-names",
          "without ptrace, `execname` is the name that a thread had at its first probe"));
    }
  }
  is_only_watching_ = true;
  return attach_watch(target_, queue_);
}

void LiveSource::start_collector() {
  AppProbes& app_probes = probes_->app_probes();
  if (app_probes.sites().is_empty()) {
    return;
  }
  try {
    collector_.emplace(target_, request_.buffer_size, is_only_watching_, app_probes.sites(),
                       queue_);
  } catch (const Error& error) {
    if (!app_probes.are_optional()) {
      throw;
    }
    if (app_probes.are_expected()) {
      context_.report.add_loss(Loss::events_lost, "app probes", "", error.what(), 0);
    }
  }
}

bool LiveSource::fill(Batch& batch) {
  if (batch.origin) {
    gather();
  } else {
    gather_found_tasks();
    batch.origin = origin_;
    batch.watermark = origin_;
  }
  // Events that came while the back end was attaching count as of the origin.
  pipeline_->release(batch, origin_, [&](const Event& event, Time time) {
    const std::size_t first = batch.size();
    probes_->fire(event, time);
    if (repeated_) {
      repeated_->follow(event, time, first, batch);
    }
  });
  has_backlog_ = batch.is_full();
  watch_target();
  if (has_ended_ && !has_backlog_) {
    probes_->finish();
    tell_of_command();
    return false;
  }
  return true;
}

// BEGIN fires after this first batch is filled, and so after /proc has been read for those tasks.
void LiveSource::gather_found_tasks() {
  drain();
  while (!has_ended_ && last_drain_ - lag_ < origin_) {
    context_.stop.wait_for(-1, std::chrono::milliseconds(1));
    drain();
  }
  const Time earliest = collector_ ? collector_->earliest_kept() : origin_;
  if (earliest < origin_) {
    context_.report.add_notice(Notice::remark(
        "begins-earlier",
        "the trace begins {} s ago, with events that were kept since `dtq probes --enable`",
        fmt::format("{:.3f}", static_cast<double>(origin_ - earliest) / 1e9)));
    origin_ = earliest;
  }
}

void LiveSource::gather() {
  if (has_ended_) {
    return;
  }
  if (command_ && !std::exchange(is_released_, true)) {
    command_->release();
  }
  if (!has_backlog_) {
    wait();
  }
  const bool has_room =
      now() - last_drain_ > 2 * millisecond && pipeline_->sorter().held_bytes() < most_backlog;
  if (!has_backlog_ || has_room || is_stopping()) {
    drain();
  }
}

// Until a tick is due, or a buffer needs emptying, or output would seem to lag.
void LiveSource::wait() const {
  Time longest = 50 * millisecond;
  if (collector_) {
    // A program rings no doorbell, and can fill its area in some tens of milliseconds.
    longest = (collector_->is_busy() ? 2 : 20) * millisecond;
  }
  const Time elapsed = std::max(now() - lag_, origin_) - origin_;
  const Time handled = std::max(last_drain_ - lag_, origin_) - origin_;
  for (const Time period : tick_periods_) {
    const Time due = ((handled / period) + 1) * period;
    longest = std::min(longest, std::max(due, elapsed) - elapsed);
  }
  constexpr Time shortest = millisecond / 5;
  context_.stop.wait_for(backend_->doorbell.descriptor(),
                         std::chrono::nanoseconds(std::max(longest, shortest)));
}

void LiveSource::drain() {
  // Watching can miss a child whose parent ends at once.
  has_ended_ = is_stopping() || (backend_->has_ended() &&
                                 !(is_only_watching_ && collector_ && collector_->has_writers()));
  const Time began = now();
  Time complete_until = backend_->drain();
  if (collector_) {
    complete_until = std::min(complete_until, collector_->drain(has_ended_));
  }
  queue_.block().complete_until(key_of(complete_until));
  last_drain_ = began;
  lag_ = began - std::min(complete_until, began);
  if (has_ended_) {
    backend_->finish();
    queue_.block().observe(began);
    queue_.block().complete_until(Sorter::last_key);
  }
  pipeline_->add(queue_.block());
  queue_.block().clear();
}

void LiveSource::watch_target() {
  const TaskEvents& tasks = pipeline_->router().tasks();
  if (!tasks.target_status() || has_ended_) {
    return;
  }
  // The run may be ended before the command's descendants are.
  if (command_) {
    context_.report.set_command_status(*tasks.target_status());
  }
  target_end_ = target_end_.value_or(now());
  if (now() - *target_end_ > 1000 * millisecond && target_.other_pids.empty() &&
      pipeline_->router().tracker().process_count() > 0) {
    context_.report.add_notice(descendants_notice(*target_.pid));
  }
}

void LiveSource::tell_of_command() const {
  if (!command_) {
    return;
  }
  command_->check();
  const int status = pipeline_->router().tasks().target_status().value_or(0);
  if (is_stopping()) {
    return;
  }
  context_.report.set_command_status(status);
  if (status == 0) {
    return;
  }
  const char* name = sigabbrev_np(WTERMSIG(status));
  const std::string signal =
      name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", WTERMSIG(status));
  context_.report.add_notice(
      WIFSIGNALED(status) ? Notice::of(Bearing::failed_command, "command-killed",
                                       "the command was killed by {}", signal)
                          : Notice::of(Bearing::failed_command, "command-failed",
                                       "the command exited with status {}", WEXITSTATUS(status)));
}

}  // namespace
}  // namespace dtq::live

namespace dtq {

std::unique_ptr<Source> open_live(const LiveTarget& target, const SourceContext& context) {
  return std::make_unique<live::LiveSource>(target, context);
}

}  // namespace dtq
