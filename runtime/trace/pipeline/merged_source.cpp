#include "runtime/trace/pipeline/merged_source.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/threads/job_count.h"

namespace dtq {
namespace {

const std::string& origin_of(const TraceInfo& info) {
  return info.recorded_from.empty() ? info.format : info.recorded_from;
}

void require_comparable_clocks(const MergeInput& first_input, const MergeInput& other_input,
                               bool is_aligned) {
  const TraceInfo& first = first_input.source->info();
  const TraceInfo& other = other_input.source->info();
  if (other.has_timestamps != first.has_timestamps) {
    const MergeInput& untimed = first.has_timestamps ? other_input : first_input;
    const std::string advice = untimed.source->advice("timestamp");
    throw Error(fmt::format("traces are merged by time, but {} has no timestamps{}{}", untimed.name,
                            advice.empty() ? "" : "; ", advice));
  }
  if (is_aligned && !other.has_timestamps) {
    throw Error("--clock-offset needs a trace with timestamps");
  }
  const bool has_calendar = first.wall_clock_offset.has_value();
  if (first.has_timestamps && !is_aligned &&
      (other.wall_clock_offset.has_value() != has_calendar ||
       (!has_calendar && origin_of(other) != origin_of(first)))) {
    throw Error(fmt::format(
        "traces are merged by time, but {} and {} may have different clocks; line them up with "
        "--clock-offset (0 if they share a clock), or tie each to the calendar, as `strace -ttt` "
        "and `perf record -k monotonic` do",
        first_input.name, other_input.name));
  }
}

TraceInfo common_info(const std::vector<MergeInput>& inputs) {
  const auto has_offset = [](const MergeInput& input) { return input.clock_offset.has_value(); };
  const bool is_aligned = std::ranges::any_of(inputs, has_offset);
  const TraceInfo& first = inputs[0].source->info();
  TraceInfo info = first;
  for (const MergeInput& input : inputs) {
    const TraceInfo& other = input.source->info();
    require_comparable_clocks(inputs[0], input, is_aligned);
    if (other.format != first.format || origin_of(other) != origin_of(first)) {
      info.format = "set of traces";
      info.recorded_from.clear();
    }
    if (other.architecture != first.architecture) {
      info.architecture.clear();
    }
    if (!other.wall_clock_offset) {
      info.wall_clock_offset.reset();
    } else if (info.wall_clock_offset && other.wall_clock_offset != info.wall_clock_offset) {
      info.wall_clock_offset = 0;  // the calendar is the one clock that they share
    }
  }
  return info;
}

std::vector<Column> integer_columns(const CapturePlan& plan,
                                    const std::vector<std::string>& names) {
  std::vector<Column> columns;
  for (const std::string& name : names) {
    if (const Column column = plan.integer_column(name); column && !column.is_extra()) {
      columns.push_back(column);
    }
  }
  return columns;
}

// The columns of the providers' fields that name a span or a flow, or hold 0 for none.
std::vector<Column> serial_columns(const CapturePlan& plan) {
  return integer_columns(plan,
                         {"args[0]->serial", "args[0]->parent", "args[0]->root", "args[0]->span"});
}

// The columns of the providers' fields that name a process or a thread.
std::vector<Column> id_columns(const CapturePlan& plan) {
  std::vector<std::string> names = {"ppid"};
  for (int i = 0; i < 3; ++i) {
    for (const char* member : {"pr_pid", "pr_ppid", "pr_lwpid"}) {
      names.push_back(fmt::format("args[{}]->{}", i, member));
    }
  }
  return integer_columns(plan, names);
}

// Keeps the processes and threads of several traces apart, as merged_source.h tells.
class ProcessIds {
 public:
  struct Change {
    std::size_t trace;
    std::int32_t from;
    std::int32_t to;
  };

  // The idle thread's 0, and negative ids, stay as they are.
  std::int32_t shown(std::size_t trace, std::int32_t id) {
    if (id <= 0) {
      return id;
    }
    const auto [entry, is_new] = shown_.try_emplace({trace, id}, id);
    if (!is_new) {
      return entry->second;
    }
    // The modulus is prime, so the search tries every id.
    constexpr std::uint64_t modulus = std::numeric_limits<std::int32_t>::max();
    const std::uint64_t step = 10'000'000 * std::max<std::uint64_t>(trace, 1);
    std::int32_t& candidate = entry->second;
    while (candidate == 0 || !originals_.try_emplace(candidate, id).second) {
      candidate =
          static_cast<std::int32_t>((static_cast<std::uint64_t>(candidate) + step) % modulus);
    }
    if (candidate != id && !first_change_) {
      first_change_ = {trace, id, candidate};
    }
    return candidate;
  }

  std::int32_t original(std::int32_t shown) const {
    const auto found = originals_.find(shown);
    return found == originals_.end() ? shown : found->second;
  }

  const std::optional<Change>& first_change() const { return first_change_; }

 private:
  boost::unordered_flat_map<std::pair<std::size_t, std::int32_t>, std::int32_t> shown_;
  boost::unordered_flat_map<std::int32_t, std::int32_t> originals_;
  std::optional<Change> first_change_;
};

class MergedSource final : public Source {
 public:
  MergedSource(std::vector<MergeInput> inputs, Pids pids, const SourceContext& context)
      : inputs_(std::move(inputs)), pids_(pids), context_(context), info_(common_info(inputs_)) {
    context_.catalogue.unite_signatures();
    ids_.shown(0, info_.target_pid.value_or(0));  // $target must not come to mean another
  }

  const TraceInfo& info() const override { return info_; }
  std::string advice(std::string_view missing) const override {
    return inputs_[0].source->advice(missing);
  }

  void configure(const Options& options) override {
    Options each = options;
    each.jobs = std::max<std::size_t>(1, job_count(options.jobs) / inputs_.size());
    for (const MergeInput& input : inputs_) {
      input.source->configure(each);
    }
  }

  bool discover(const ProbeName& pattern) override {
    bool may_appear = false;
    for (const MergeInput& input : inputs_) {
      may_appear |= input.source->discover(pattern);
    }
    context_.catalogue.unite_signatures();
    return may_appear;
  }

  void discover_field(std::string_view path) override {
    for (const MergeInput& input : inputs_) {
      input.source->discover_field(path);
    }
    context_.catalogue.unite_signatures();
  }

  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) override {
    const Stream& stream = streams_[row.thread.slot % streams_.size()];
    Row original = row;
    original.time -= static_cast<Time>(stream.shift);
    original.thread.slot /= streams_.size();
    original.thread.pid = ids_.original(row.thread.pid);
    original.thread.tid = ids_.original(row.thread.tid);
    return stream.input->source->find_symbol(original, space, address);
  }

  void start(ProbeFilter& filter) override {
    plan_ = &filter.plan();
    id_columns_ = id_columns(*plan_);
    serial_columns_ = serial_columns(*plan_);
    for (const MergeInput& input : inputs_) {
      input.source->start(filter);
      const auto own = static_cast<Time>(input.source->info().wall_clock_offset.value_or(0));
      const Time to_calendar =
          info_.wall_clock_offset ? own - static_cast<Time>(*info_.wall_clock_offset) : 0;
      const Time shift = to_calendar + static_cast<Time>(input.clock_offset.value_or(0));
      streams_.push_back({&input, Batch(*plan_), static_cast<std::int64_t>(shift)});
    }
  }

  void skip_until(Time time) override {
    for (const Stream& stream : streams_) {
      Time own = 0;
      if (!__builtin_sub_overflow(time, stream.shift, &own)) {
        stream.input->source->skip_until(own);
      }
    }
  }

  bool read(Batch& batch) override {
    const bool has_more = merge_into(batch);
    tell_of_new_ids();
    return has_more;
  }

 private:
  struct Stream {
    const MergeInput* input;
    Batch batch;
    // From the trace's own clock to the common one.
    std::int64_t shift;
    std::size_t next = 0;
    bool has_more = true;

    bool has_ended() const { return next == batch.size() && !has_more; }

    Time common_time(Time own) const {
      Time time = 0;
      if (__builtin_add_overflow(own, shift, &time)) {
        throw Error(fmt::format(
            "the clock offset moves {} to before time 0, or too far on; move the others instead",
            input->name));
      }
      return time;
    }

    // Those that have not begun come first, and those that have ended last.
    std::pair<int, Time> position() const {
      const int stage = has_ended() ? 2 : (batch.origin ? 1 : 0);
      const Time own = next < batch.size() ? batch.rows()[next].time : batch.watermark;
      return {stage, batch.origin ? common_time(std::max(own, *batch.origin)) : 0};
    }
  };

  bool merge_into(Batch& batch) {
    for (bool has_moved = false; !batch.is_full(); has_moved = true) {
      const auto stream = std::ranges::min_element(streams_, {}, &Stream::position);
      if (stream->has_ended()) {
        for (const Stream& ended : streams_) {
          batch.watermark = std::max(batch.watermark, ended.position().second);
        }
        return false;
      }
      const Time time = stream->position().second;
      batch.watermark = std::max(batch.watermark, time);
      if (stream->next < stream->batch.size()) {
        move_row(*stream, time, batch);
      } else if (has_moved && batch.origin) {
        break;  // the next read may wait on a pipe
      } else {
        refill(*stream, batch);
      }
    }
    return true;
  }

  void move_row(Stream& stream, Time time, Batch& batch) {
    const std::size_t trace = &stream - streams_.data();
    const std::size_t index = stream.next++;
    const Row& row = stream.batch.rows()[index];
    const bool keeps_ids = pids_ == Pids::shared || row.probe == thread_gone_probe;
    ThreadIdentity thread = row.thread;
    thread.slot = (thread.slot * streams_.size()) + trace;
    if (!keeps_ids) {
      thread.pid = ids_.shown(trace, thread.pid);
      thread.tid = ids_.shown(trace, thread.tid);
    }
    batch.append_copy(stream.batch, index, row.probe, time, thread);
    for (const Column column : id_columns_) {
      if (!keeps_ids && (row.missing & column.mask()) == 0) {
        const Word id = stream.batch.values(index)[column.index()];
        batch.set(column, ids_.shown(trace, static_cast<std::int32_t>(id)));
      }
    }
    // Each trace counts its spans from 1, so the traces take the merged numbers in turns.
    for (const Column column : serial_columns_) {
      const auto serial = static_cast<std::uint64_t>(stream.batch.values(index)[column.index()]);
      if ((row.missing & column.mask()) == 0 && serial != 0) {
        batch.set(column, static_cast<Word>(((serial - 1) * streams_.size()) + trace + 1));
      }
    }
  }

  void refill(Stream& stream, Batch& merged) {
    stream.batch.clear();
    stream.next = 0;
    stream.has_more = stream.input->source->read(stream.batch);
    if (plan_->open_column) {
      context_.catalogue.unite_signatures();
    }
    const auto has_begun = [](const Stream& other) { return other.position().first > 0; };
    if (merged.origin || !std::ranges::all_of(streams_, has_begun)) {
      return;
    }
    for (const Stream& other : streams_) {
      if (other.batch.origin) {
        const Time origin = other.common_time(*other.batch.origin);
        merged.origin = std::min(origin, merged.origin.value_or(origin));
      }
    }
  }

  void tell_of_new_ids() {
    const std::optional<ProcessIds::Change>& change = ids_.first_change();
    if (change && (plan_->reads_ids || !id_columns_.empty()) && !std::exchange(has_told_, true)) {
      context_.report.add_notice(Notice::remark(
          "pids-renumbered",
          "the traces use the same process ids, so some have new ones: {} of {} is now {}; give "
          "--shared-pids if they are the same processes",
          change->from, inputs_[change->trace].name, change->to));
    }
  }

  std::vector<MergeInput> inputs_;
  Pids pids_;
  SourceContext context_;
  TraceInfo info_;
  const CapturePlan* plan_ = nullptr;
  std::vector<Stream> streams_;
  ProcessIds ids_;
  std::vector<Column> id_columns_;
  std::vector<Column> serial_columns_;
  bool has_told_ = false;
};

}  // namespace

std::unique_ptr<Source> merge_sources(std::vector<MergeInput> inputs, Pids pids,
                                      const SourceContext& context) {
  if (inputs.size() == 1 && !inputs[0].clock_offset) {
    return std::move(inputs[0].source);
  }
  return std::make_unique<MergedSource>(std::move(inputs), pids, context);
}

}  // namespace dtq
