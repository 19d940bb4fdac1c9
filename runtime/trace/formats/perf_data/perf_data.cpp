#include "runtime/trace/formats/perf_data/perf_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "runtime/base/input/blocks_ahead.h"
#include "runtime/base/ordering/sorter.h"
#include "runtime/base/threads/job_count.h"
#include "runtime/trace/formats/perf_data/advice.h"
#include "runtime/trace/formats/perf_data/code_records.h"
#include "runtime/trace/formats/perf_data/header.h"
#include "runtime/trace/formats/perf_data/loss_counter.h"
#include "runtime/trace/formats/perf_data/prelude.h"
#include "runtime/trace/formats/perf_data/sample_router.h"
#include "runtime/trace/formats/perf_data/sieve.h"
#include "runtime/trace/formats/perf_data/task_records.h"

namespace dtq::perf {
namespace {

using Status = RecordReader::Status;

// How many records are read before the sorter is emptied, if no round ends first.
constexpr std::size_t records_per_turn = 4096;

// Putting events in order and firing them is one thread's work, which these keep busy.
constexpr std::size_t most_jobs = 3;

// A time this far from the one before is taken for damage. Believing it would make every later
// event late, and fire tick-N for centuries.
constexpr Time max_leap = Time{30} * 24 * 3600 * 1'000'000'000;

bool is_near(Time a, Time b) {
  return std::max(a, b) - std::min(a, b) <= max_leap;
}

RecordReader open_records(Input input, Description& description, TraceReport& report) {
  const std::optional<std::uint64_t> end = read_header(input, description, report);
  return {std::move(input), end, report};
}

bool has_timestamps(const Description& description) {
  return std::ranges::any_of(description.events, [](const Event& event) {
    return !event.is_dummy() && (event.attr.sample_type & PERF_SAMPLE_TIME) != 0;
  });
}

// perf leaves the time out of the records that it makes up. Where no record has one, its FORKs are
// still known by the time in their bodies.
bool is_made_up_by_perf(const Record& record, const Stamp& stamp, const SampleLayout& layout) {
  constexpr std::size_t fork_time_offset = 16;
  if (record.type == PERF_RECORD_FORK) {
    return load<Time>(record.body, fork_time_offset) == 0 && stamp.time == 0;
  }
  if (record.type == PERF_RECORD_LOST_SAMPLES) {
    return stamp.time == 0;
  }
  return record.type == PERF_RECORD_COMM && stamp.time == 0 && layout.trailer_size() != 0 &&
         layout.has(PERF_SAMPLE_TIME);
}

class PerfDataSource : public Source {
 public:
  PerfDataSource(Input input, const SourceContext& context);

  const TraceInfo& info() const override { return info_; }
  std::string advice(std::string_view missing) const override { return advice_for(missing); }
  void configure(const Options& options) override { jobs_ = job_count(options.jobs); }
  bool discover(const ProbeName& pattern) override { return samples_.discover(pattern); }
  void start(ProbeFilter& filter) override;
  bool read(Batch& batch) override;
  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) override;

 private:
  Status read_records(bool may_block);
  void release(Batch& batch);
  // Out of line, to leave the registers to the loop over system calls.
  [[gnu::noinline]] void fire_other(Time time, const QueuedEvent& queued, std::string_view rest,
                                    Batch& batch);

  void start_sieve(EventOrder order);
  const Siftings::Stretch* take_stretch();
  bool is_timely(const Siftings::Stretch& stretch) const;
  void take_sample(const Record& record);
  bool take_other(const Record& record);
  void take_kernel_record(const Record& record, Stamp stamp);
  bool place_in_time(const Record& record, Time& time);
  bool place_oddly_in_time(const Record& record, Time& time);
  void report_if_late(const Record& record, Time time);
  void notice(const Notice& notice);

  TraceReport* report_;
  Description description_;
  RecordReader reader_;
  Prelude prelude_;
  EventTable events_;
  SampleRouter samples_;
  TaskRecords tasks_;
  // Only if the script names addresses.
  std::optional<CodeRecords> code_;
  LossCounter losses_;
  Sorter sorter_;
  TraceInfo info_;

  Time last_time_ = 0;
  Time last_rejected_time_ = 0;
  bool has_ended_ = false;

  std::size_t jobs_ = 1;
  ProbeFilter* filter_ = nullptr;
  std::optional<Sieve> sieve_;
  // Last, since its threads use the others.
  std::optional<BlocksAhead<Siftings>> ahead_;
};

PerfDataSource::PerfDataSource(Input input, const SourceContext& context)
    : report_(&context.report),
      reader_(open_records(std::move(input), description_, context.report)),
      prelude_(read_prelude(reader_, description_)),
      events_(description_.events, reader_.name()),
      samples_(description_, events_,
               TaskRecords::facts_of(description_.events, prelude_.is_system_wide), reader_.name(),
               context),
      tasks_(samples_.tracker(), samples_.task_tracepoints(), samples_.stacks()),
      losses_(reader_),
      info_{.format = "perf.data file",
            .has_timestamps = has_timestamps(description_),
            .wall_clock_offset = description_.wall_clock_offset,
            .target_pid = prelude_.target_pid,
            .architecture = description_.machine} {}

void PerfDataSource::notice(const Notice& notice) {
  report_->add_notice(notice.about(reader_.name()));
}

void PerfDataSource::start(ProbeFilter& filter) {
  filter_ = &filter;
  samples_.start(filter);
  if (filter.plan().reads_symbols || samples_.stacks().stack_columns() != 0) {
    code_.emplace(description_, info_.target_pid, samples_.stacks().symbolizer());
  }
  for (auto& [record, body] : std::exchange(prelude_.records, {})) {
    record.body = body;
    if (!take_other(record)) {
      reader_.report_loss(Loss::records_damaged, record.offset, "a damaged record");
    }
  }
  // A pipe's blocks end wherever its writer paused, which must not show in the order of events.
  start_sieve(reader_.input().is_stream() ? EventOrder::serial : filter.plan().order);
}

void PerfDataSource::start_sieve(EventOrder order) {
  sieve_.emplace(events_, samples_.meshes(), order);
  ahead_.emplace(reader_.input(), std::min(jobs_, most_jobs),
                 [this](const TextBlock& block, Siftings& siftings) {
                   sieve_->sift(block.text(), block.offset(), siftings);
                 });
}

Symbol PerfDataSource::find_symbol(const Row& row, AddressSpace space, std::uint64_t address) {
  if (!code_) {
    return {.offset = address};
  }
  symbols::Symbolizer& symbolizer = samples_.stacks().symbolizer();
  return space == AddressSpace::kernel ? symbolizer.kernel_symbol(address)
                                       : symbolizer.user_symbol(row.thread.pid, row.time, address);
}

bool PerfDataSource::read(Batch& batch) {
  // One batch of merged traces can hold rows from several of ours.
  constexpr Time longest_merged_batch = Time{10} * 1'000'000'000;
  const Time now = sorter_.watermark();
  samples_.stacks().symbolizer().forget_before(now - std::min(now, longest_merged_batch));
  bool may_block = true;
  while (true) {
    release(batch);
    if (batch.is_full()) {
      return true;
    }
    if (has_ended_) {
      return false;
    }
    const Status status = read_records(may_block && batch.size() == 0);
    if (status == Status::would_block) {
      release(batch);
      return true;
    }
    if (status == Status::ended) {
      has_ended_ = true;
      sorter_.finish();
    }
    may_block = false;
  }
}

// Only the first record may be waited for.
Status PerfDataSource::read_records(bool may_block) {
  Record record;
  for (std::size_t count = 0; count < records_per_turn; ++count) {
    if (const Siftings::Stretch* stretch = take_stretch()) {
      if (stretch->ends_rounds()) {
        break;
      }
      count += stretch->samples;
    }
    const Status status = reader_.next(record, may_block && count == 0);
    if (status != Status::record) {
      return status;
    }
    if (record.type == PERF_RECORD_SAMPLE) [[likely]] {
      take_sample(record);
    } else if (record.type == finished_round_record) {
      sorter_.end_round(longest_stall);
      break;
    } else if (!take_other(record)) {
      reader_.reject();
    }
  }
  return Status::record;
}

bool PerfDataSource::is_timely(const Siftings::Stretch& stretch) const {
  return stretch.earliest >= std::max<Time>(sorter_.watermark(), 1) &&
         std::max(stretch.latest, last_time_) - std::min(stretch.earliest, last_time_) <=
             max_leap &&
         !(stretch.ends_rounds() && may_be_late(stretch.earliest, sorter_.latest()));
}

// Takes over the samples that come next, if the sieve has dealt with them. Where a time among them
// is odd or late, they are left to be read one by one.
const Siftings::Stretch* PerfDataSource::take_stretch() {
  Siftings* siftings = ahead_->current();
  const std::optional<std::uint64_t> offset = reader_.next_offset();
  const Siftings::Stretch* stretch =
      siftings != nullptr && offset ? siftings->find(*offset) : nullptr;
  if (stretch == nullptr || samples_.has_narrow_processes() || !is_timely(*stretch) ||
      !reader_.pass(stretch->size, stretch->samples)) {
    return nullptr;
  }
  last_time_ = stretch->last_time;
  sorter_.observe(stretch->earliest);
  for (const Time latest : stretch->latest_at_marks) {
    if (latest != 0) {
      sorter_.observe(latest);
      sorter_.end_round(longest_stall);
    }
  }
  sorter_.observe(stretch->latest);
  for (const Sorter::ReadyRun& run : siftings->runs_of(*stretch)) {
    sorter_.add(run);
  }
  for (const auto& [fate, samples] : siftings->counts_of(*stretch)) {
    for (const ProbeId probe : fate->counted) {
      filter_->occurs(probe, samples);
    }
  }
  return stretch;
}

void PerfDataSource::take_sample(const Record& record) {
  const EventIndex event = events_.event_of_sample(record.body);
  std::string_view payload;
  if (event == no_event || !events_.layout(event).check(record.body, payload) ||
      !samples_.accepts(event, payload)) [[unlikely]] {
    reader_.reject();
    return;
  }
  Stamp stamp = events_.layout(event).stamp(record.body);
  if (place_in_time(record, stamp.time) &&
      (samples_.has_narrow_processes() || !samples_.dismiss(event, payload))) {
    report_if_late(record, stamp.time);
    samples_.queue(record, event, stamp, payload, sorter_);
  }
}

// False if the record is damaged.
bool PerfDataSource::take_other(const Record& record) {
  if (record.type == auxtrace_record) {
    notice(Notice::remark(
        "hardware-trace",
        "its hardware trace is not decoded; `perf inject --itrace` turns that into samples"));
  }
  if (record.type == build_id_record) {
    description_.add_build_id(record.misc, record.body);
  }
  if (!record.is_from_kernel()) {
    return true;
  }
  const std::optional<Stamp> stamp = events_.stamp_of(record);
  if (stamp) {
    take_kernel_record(record, *stamp);
  }
  return stamp.has_value();
}

void PerfDataSource::take_kernel_record(const Record& record, Stamp stamp) {
  const bool is_made_up = is_made_up_by_perf(record, stamp, events_.layout(0));
  if (code_ && tells_of_code(record) && (stamp.time == 0 || place_in_time(record, stamp.time))) {
    TaskRecords::queue(record, stamp, is_made_up, sorter_);
  }
  samples_.follow_widths(record, is_made_up ? 0 : stamp.time);
  if (record.type == PERF_RECORD_LOST || record.type == PERF_RECORD_LOST_SAMPLES) {
    losses_.count(record, is_made_up);
  } else if (record.type == PERF_RECORD_THROTTLE) {
    notice(Notice::remark(
        "throttled",
        "the kernel paused sampling at times, as its rate was too high; `perf record -F` sets it"));
  } else if (tasks_.wants(record) && is_made_up) {
    TaskRecords::queue(record, stamp, true, sorter_);
  } else if (tasks_.wants(record) && place_in_time(record, stamp.time)) {
    report_if_late(record, stamp.time);
    TaskRecords::queue(record, stamp, false, sorter_);
  }
}

// False if the time is damaged.
bool PerfDataSource::place_in_time(const Record& record, Time& time) {
  if (time == 0 || !is_near(time, last_time_) || !info_.has_timestamps) [[unlikely]] {
    return place_oddly_in_time(record, time);
  }
  last_time_ = time;
  sorter_.observe(time);
  return true;
}

bool PerfDataSource::place_oddly_in_time(const Record& record, Time& time) {
  // `perf record --off-cpu` adds its totals at the end, with times from here on.
  constexpr Time end_of_time = ~Time{0} << 32;
  if (time == 0 || time >= end_of_time || !info_.has_timestamps) {
    if (info_.has_timestamps && record.type == PERF_RECORD_SAMPLE) {
      notice(Notice::remark("times-missing",
                            "some samples have no time, and take that of the record before them"));
    }
    time = std::max(last_time_, sorter_.watermark());
  } else if (last_time_ != 0 && (time < last_time_ || !is_near(time, last_rejected_time_))) {
    // Two in a row would show that the leap is real.
    last_rejected_time_ = time;
    reader_.report_loss(Loss::records_damaged, record.offset, "a time that cannot be right");
    return false;
  }
  last_time_ = time;
  // Before the first time is known, a record without one must not become the origin.
  if (time != 0 || record.type == PERF_RECORD_SAMPLE) {
    sorter_.observe(time);
  }
  return true;
}

void PerfDataSource::report_if_late(const Record& record, Time time) {
  if (time < sorter_.watermark()) [[unlikely]] {
    reader_.report_loss(Loss::events_out_of_order, record.offset,
                        "recorded too long after later events to be put before them");
  }
}

void PerfDataSource::fire_other(Time time, const QueuedEvent& queued, std::string_view rest,
                                Batch& batch) {
  if (queued.event != no_event) {
    samples_.fire(time, queued, rest, batch);
    return;
  }
  const TaskRecords::Unqueued unqueued = TaskRecords::unqueue(rest);
  if (code_) {
    code_->take(time, unqueued.record, unqueued.is_made_up);
  }
  if (!tells_of_code(unqueued.record)) {
    tasks_.fire(time, queued, unqueued, batch);
  }
}

void PerfDataSource::release(Batch& batch) {
  const auto take = [&](Time time, std::string_view bytes) {
    const auto event = load<EventIndex>(bytes, offsetof(QueuedEvent, event));
    const std::string_view rest(bytes.data() + sizeof(QueuedEvent),
                                bytes.size() - sizeof(QueuedEvent));
    if (event == QueuedCall::entry || event == QueuedCall::exit) {
      samples_.fire(time, load<QueuedCall>(bytes), rest, batch);
    } else {
      fire_other(time, load<QueuedEvent>(bytes), rest, batch);
    }
    return !batch.is_full();
  };
  sorter_.release(take, [&](std::string_view& calls, Time limit) {
    calls.remove_prefix(samples_.fire_calls(calls, limit, batch));
    return !batch.is_full();
  });
  batch.watermark = sorter_.watermark();
  if (!batch.origin) {
    const bool begins_without_time = batch.size() > 0 && batch.rows()[0].time == 0;
    batch.origin = begins_without_time ? 0 : sorter_.origin();
  }
}

std::unique_ptr<Source> open(Input input, const SourceContext& context) {
  return std::make_unique<PerfDataSource>(std::move(input), context);
}

// With --kcore or --threads, perf writes a folder, in which the recording is called "data".
std::unique_ptr<Source> open_folder(const std::string& path, const SourceContext& context) {
  const std::filesystem::path file = std::filesystem::path(path) / "data";
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) {
    return nullptr;
  }
  Input input(file, context.stop);
  return has_magic(input.window()) ? open(std::move(input), context) : nullptr;
}

bool recognises(std::string_view head, bool) {
  return has_magic(head);
}

}  // namespace
}  // namespace dtq::perf

namespace dtq {

Format perf_data_format() {
  return {"perf.data", perf::recognises, perf::open, perf::open_folder};
}

}  // namespace dtq
