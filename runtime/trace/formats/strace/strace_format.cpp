#include "runtime/trace/formats/strace/strace_format.h"

#include <chrono>
#include <utility>

#include "runtime/base/threads/job_count.h"
#include "runtime/trace/formats/strace/call_probes.h"
#include "runtime/trace/formats/strace/log_file.h"
#include "runtime/trace/formats/strace/log_folder.h"
#include "runtime/trace/formats/strace/process_tracker.h"
#include "runtime/trace/formats/strace/scanning.h"
#include "runtime/trace/formats/strace/shown_descriptors.h"
#include "runtime/trace/formats/strace/start_up.h"
#include "runtime/trace/formats/strace/survey.h"
#include "runtime/trace/formats/strace/timeline.h"
#include "runtime/trace/model/coverage.h"

namespace dtq::strace {
namespace {

using namespace std::chrono_literals;

// On a pipe, an event waits for later lines between once and twice this long.
constexpr auto patience = 250ms;
// strace writes a few bytes at a time, so looking now and then is cheaper than being woken.
constexpr auto poll_interval = 2ms;
// How many events a return can be logged after its time, and still be put in its place.
constexpr std::size_t reorder_window = 2048;

// A log or a folder, ready to be read.
struct OpenLog {
  std::string name;
  std::unique_ptr<CallTable> calls;
  std::unique_ptr<RecordStream> records;
  Stamp stamp;
  FirstThread first;
  std::size_t window;
  bool has_frames;
  bool shows_paths;
};

class StraceSource final : public Source {
 public:
  StraceSource(OpenLog log, const SourceContext& context)
      : log_(std::move(log)),
        context_(context),
        info_{.format = "strace log",
              .has_timestamps = log_.stamp != Stamp::none,
              .target_pid = log_.first.id},
        stacks_(log_.has_frames),
        probes_(*log_.calls, log_.name, stacks_, context),
        processes_(log_.name, log_.first, stacks_, context),
        descriptors_(context.catalogue),
        queue_(log_.window),
        timeline_(info_.has_timestamps, probes_, queue_, context) {
    if (log_.stamp == Stamp::since_epoch) {
      info_.wall_clock_offset = 0;
    }
    if (log_.shows_paths) {
      descriptors_.offer();
    }
  }

  bool discover(const ProbeName& pattern) override {
    if (pattern.provider == "snapshot" && pattern.name == "descriptor") {
      descriptors_.offer();
    }
    return false;
  }

  const TraceInfo& info() const override { return info_; }
  std::string advice(std::string_view missing) const override;

  void configure(const Options& options) override { jobs_ = job_count(options.jobs); }

  void start(ProbeFilter& filter) override {
    if (jobs_ > 1) {
      log_.records->share_work(jobs_);
    }
    filter_ = &filter;
    stacks_.start(filter.plan());
    probes_.start(filter);
    processes_.start(filter);
    descriptors_.start(filter);
    timeline_.start(filter.plan(), stacks_.is_wanted(), descriptors_.is_wanted());
  }

  bool read(Batch& batch) override;

 private:
  void read_records();
  bool fire_ready_events(Batch& batch);
  void fire(const Event& event, Batch& batch);
  bool wait_for_input();
  void tell_of_filter();

  OpenLog log_;
  SourceContext context_;
  ProbeFilter* filter_ = nullptr;
  TraceInfo info_;
  std::size_t jobs_ = 1;
  StackColumn stacks_;
  CallProbes probes_;
  ProcessTracker processes_;
  ShownDescriptors descriptors_;
  EventQueue queue_;
  Timeline timeline_;
  StartUp start_up_;
  Record record_;
  ReadStatus status_ = ReadStatus::ready;
  std::chrono::steady_clock::time_point patient_until_;
};

std::string StraceSource::advice(std::string_view missing) const {
  if (missing == "timestamp" || missing == "walltimestamp") {
    return "record with `strace -f -ttt -T`";
  }
  if (missing == "memory") {
    return "record with `strace -s 4096`, and without `-e raw=`";
  }
  if (missing == "ustack") {
    return "record with `strace -k`";
  }
  if (missing == "stack") {
    return "kernel stacks take `perf record -g`, or live tracing";
  }
  if (missing == "ppid") {
    return "record from the start with `strace -f`, and include %process in `-e trace=`";
  }
  if (missing == "cpu" || missing == "sched" || missing == "profile" || missing == "event") {
    return "strace sees only system calls, signals and exits; record with `perf record`";
  }
  return "";
}

bool StraceSource::read(Batch& batch) {
  bool has_fired = false;
  while (true) {
    has_fired = fire_ready_events(batch) || has_fired;
    if (batch.is_full()) {
      return true;
    }
    if (status_ != ReadStatus::ready) [[unlikely]] {
      if (status_ == ReadStatus::ended) {
        tell_of_filter();
        processes_.finish();
        return false;
      }
      if (has_fired) {
        return true;
      }
      if (!wait_for_input()) {
        continue;
      }
    }
    read_records();
  }
}

void StraceSource::tell_of_filter() {
  const auto count = [&](std::string_view call) -> std::uint64_t {
    const std::optional<ProbeId> probe =
        context_.catalogue.find({"syscall", "vmlinux", std::string(call), "entry"});
    return probe ? (*filter_)[*probe].occurrences : 0;
  };
  const bool is_whole = !context_.stop.is_raised() && context_.report.losses().empty();
  const bool lacks_exits = processes_.lacks_exit_calls();
  if ((lacks_exits || (is_whole && start_up_.shows_filter(count))) &&
      hides_events(Bearing::gap_in_calls, context_.catalogue, *filter_)) {
    context_.report.add_notice(Notice::of(
        Bearing::gap_in_calls, "log-filtered",
        "{}: the log {}, so it leaves out some calls; record with `strace -f`, and without `-e "
        "trace=`",
        log_.name,
        lacks_exits ? "has an exit but no exit_group" : "lacks part of every program's start"));
  }
}

// Staying in one stage for a while is faster than taking each record through all of them.
void StraceSource::read_records() {
  constexpr int run_length = 64;
  for (int count = 0; count < run_length; ++count) {
    status_ = log_.records->next(record_);
    if (status_ != ReadStatus::ready) {
      break;
    }
    start_up_.look_at(record_);
    timeline_.add(record_);
    if (queue_.has_too_much_text()) {
      break;
    }
  }
  if (status_ == ReadStatus::ended) {
    queue_.flush();
  }
}

// Says whether there were any.
bool StraceSource::fire_ready_events(Batch& batch) {
  const Event* event = queue_.ready(timeline_.now());
  if (event == nullptr) {
    return false;
  }
  if (!batch.origin) {
    batch.origin = event->time;
  }
  do {
    fire(*event, batch);
    queue_.pop();
    event = queue_.ready(timeline_.now());
  } while (event != nullptr && !batch.is_full());
  batch.watermark = queue_.released_time();
  return true;
}

void StraceSource::fire(const Event& event, Batch& batch) {
  if (event.kind == Event::Kind::abandonment) {
    return;
  }
  Thread& thread = processes_.thread_of(event, batch);
  if (stacks_.is_wanted()) [[unlikely]] {
    stacks_.use(event.text != nullptr ? std::string_view(event.text->stack) : "");
  }
  switch (event.kind) {
    case Event::Kind::entry:
      if (descriptors_.is_wanted() && event.text != nullptr) [[unlikely]] {
        descriptors_.entering(event, thread, batch);
      }
      probes_.entered(event, thread, batch);
      if (tells_of_threads(event.call->role)) {
        processes_.entered(event, thread, batch);
      }
      break;
    case Event::Kind::exit_from_call:
      if (tells_of_threads(event.call->role)) {
        processes_.returning(event, thread, batch);
      }
      if (descriptors_.is_wanted() && event.text != nullptr) [[unlikely]] {
        descriptors_.returning(event, thread, batch);
      }
      probes_.returned(event, thread, batch);
      break;
    case Event::Kind::signal:
      processes_.signalled(event, thread, batch);
      break;
    case Event::Kind::exit:
      processes_.exited(event, thread, batch);
      break;
    case Event::Kind::superseded:
      processes_.superseded(event, thread, batch);
      break;
    case Event::Kind::named:
      thread.execname = static_cast<StringId>(event.number);
      break;
    case Event::Kind::abandonment:
      break;
  }
}

// Waits only while events are held back. False means that some may have waited long enough.
bool StraceSource::wait_for_input() {
  while (!queue_.is_empty()) {
    const auto now = std::chrono::steady_clock::now();
    if (now >= patient_until_) {
      patient_until_ = now + patience;
      queue_.lose_patience();
      return false;
    }
    if (!log_.records->would_block()) {
      break;
    }
    context_.stop.wait_for(-1, poll_interval);
  }
  return true;
}

// "trace.1" is more likely a rotated log than that of process 1.
void take_id_from_name(std::string_view path, FirstThread& first) {
  constexpr std::int32_t least_likely_id = 100;
  const std::int32_t id = id_in_file_name(path);
  if (id >= least_likely_id) {
    first = {.id = id, .is_from_file_name = true};
  }
}

bool has_paths(const Input& input) {
  return contains(input.window().substr(0, 64 << 10), "</");
}

std::unique_ptr<Source> open_file(Input input, const SourceContext& context) {
  const Layout layout = find_first_leader(input.window()).value_or(Leader()).layout;
  auto calls = std::make_unique<CallTable>();
  FirstThread first = find_first_thread(input, layout, *calls, context.stop);
  if (first.id == 0 && !contains(input.window(), "[pid ")) {
    take_id_from_name(input.name(), first);
  }
  const bool has_frames = find_frames(input, context.stop);
  const bool shows_paths = has_paths(input);
  std::string name = input.name();
  auto records = std::make_unique<LogFile>(std::move(input), LogFile::Start{layout, first.id},
                                           *calls, context.report);
  const std::size_t window = layout.stamp == Stamp::none ? 0 : reorder_window;
  return std::make_unique<StraceSource>(
      OpenLog{std::move(name), std::move(calls), std::move(records), layout.stamp, first, window,
              has_frames, shows_paths},
      context);
}

std::unique_ptr<Source> open_folder(const std::string& path, const SourceContext& context) {
  auto calls = std::make_unique<CallTable>();
  std::unique_ptr<LogFolder> folder = LogFolder::open(path, *calls, context);
  if (!folder) {
    return nullptr;
  }
  const Stamp stamp = folder->stamp();
  const FirstThread first = {.id = folder->first_id()};
  Input first_log(folder->first_path(), context.stop);
  const bool has_frames = find_frames(first_log, context.stop);
  // A thread's own file has each call on one line, so nothing comes late.
  return std::make_unique<StraceSource>(OpenLog{path, std::move(calls), std::move(folder), stamp,
                                                first, 0, has_frames, has_paths(first_log)},
                                        context);
}

}  // namespace
}  // namespace dtq::strace

namespace dtq {

Format strace_format() {
  return {"strace", strace::is_strace_log, strace::open_file, strace::open_folder};
}

}  // namespace dtq
