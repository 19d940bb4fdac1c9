#include "runtime/trace/formats/perf_data/record_decoder.h"

#include <linux/perf_event.h>

#include <algorithm>
#include <utility>

#include "runtime/base/input/cursor.h"
#include "runtime/trace/formats/perf_data/event_types.h"
#include "runtime/trace/formats/perf_data/sample_layout.h"
#include "runtime/trace/formats/perf_data/task_records.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq::perf {
namespace {

// A time this far from the one before is taken for damage. Believing it would make every later
// event late, and fire tick-N for centuries.
constexpr Time max_leap = Time{30} * 24 * 3600 * 1'000'000'000;

bool is_near(Time a, Time b) {
  return a - b + max_leap <= 2 * max_leap;
}

// perf leaves the time out of the records that it makes up. Where no record has one, its FORKs are
// still known by the time in their bodies.
bool is_made_up_by_perf(const Record& record, Time time, const SampleLayout& layout) {
  constexpr std::size_t fork_time_offset = 16;
  if (record.type == PERF_RECORD_FORK) {
    return time == 0 && load<Time>(record.body, fork_time_offset) == 0;
  }
  return time == 0 && (record.type != PERF_RECORD_COMM ||
                       (layout.trailer_size() != 0 && layout.has(PERF_SAMPLE_TIME)));
}

// A chain is the kernel's addresses and then the user's, each after a number that says which.
// Nothing if it lacks that number.
std::optional<std::string_view> part_of_chain(std::string_view chain, std::uint64_t context) {
  std::size_t start = 0;
  while (start < chain.size() && load<std::uint64_t>(chain, start) != context) {
    start += sizeof context;
  }
  if (start == chain.size()) {
    return std::nullopt;
  }
  std::size_t end = start += sizeof context;
  while (end < chain.size() && load<std::uint64_t>(chain, end) - 1 < PERF_CONTEXT_MAX - 1) {
    end += sizeof context;
  }
  return chain.substr(start, end - start);
}

}  // namespace

RecordDecoder::RecordDecoder(Input& input, RecordReader records,
                             std::vector<Prelude::SavedRecord> saved, const Recording& recording,
                             TraceReport& report)
    : EventDecoder(&input),
      records_(std::move(records)),
      saved_(std::move(saved)),
      recording_(&recording),
      report_(&report),
      call_wants_(recording.call_wants) {
  for (const EventType& type : recording.contents.types) {
    types_.push_back(&type);
    payload_sizes_.push_back(type.format.fixed_size());
  }
  memory_.listed.kernel_build_id = recording.description.kernel_build_id;
  memory_.listed.build_ids = recording.description.build_ids;
}

std::unique_ptr<EventDecoder> RecordDecoder::copy(Input& input, TraceReport& report) const {
  auto copy =
      std::make_unique<RecordDecoder>(input, RecordReader(records_, input, report),
                                      std::vector<Prelude::SavedRecord>(), *recording_, report);
  copy->memory_ = memory_;
  copy->call_wants_ = call_wants_;
  copy->lessons_ = lessons_;
  return copy;
}

// Records are mostly aligned. Where one ends is found as the block is decoded.
std::string_view RecordDecoder::find_records(std::string_view block) const {
  constexpr std::size_t longest_search = 1 << 16;
  for (std::size_t start = 0; start < std::min(block.size(), longest_search); ++start) {
    if (begins_with_records(block.substr(start))) {
      return block.substr(start);
    }
  }
  return {};
}

bool RecordDecoder::follow(const EventDecoder& copy, const EventBlock& events) {
  const EventBlock::Times& times = events.times();
  if (records_.is_unpacking() ||
      (events.has_times() &&
       !(is_near(times.earliest, memory_.last_time) && is_near(times.latest, memory_.last_time)))) {
    return false;
  }
  if (events.has_times()) {
    memory_.last_time = static_cast<const RecordDecoder&>(copy).memory_.last_time;
  }
  return true;
}

ReadStatus RecordDecoder::decode(EventBlock& events, std::uint64_t until) {
  for (auto& [record, body] : std::exchange(saved_, {})) {
    record.body = body;
    if (!take_other(record, events)) {
      records_.report_loss(Loss::records_damaged, record.offset, "a damaged record");
    }
  }
  Record record;
  const ReadStatus status = records_.find(record);
  if (status != ReadStatus::ready) {
    return status;
  }
  if (record.type == PERF_RECORD_SAMPLE) {
    take_samples(until, events);
  } else if (take_other(record, events)) {
    records_.pass();
  } else {
    records_.reject();
  }
  return status;
}

// The sample that has been found, and those that follow it in the window.
void RecordDecoder::take_samples(std::uint64_t until, EventBlock& events) {
  const std::string_view window = records_.window();
  const std::uint64_t offset = records_.offset();
  const bool is_packed = records_.is_unpacking();
  const char* const last =
      window.data() +
      std::min<std::uint64_t>(window.size() - record_header_size,
                              is_packed ? window.size() : until - std::min(until, offset + 1));
  const char* next = window.data();
  std::uint64_t count = 0;
  while (next <= last) {
    prefetch_after(next);
    const auto header = load<perf_event_header>({next, record_header_size});
    if (header.type != PERF_RECORD_SAMPLE || header.size < record_header_size ||
        header.size > window.end() - next) {
      break;
    }
    const Record record = {header.type,
                           header.misc,
                           {next + record_header_size, header.size - record_header_size},
                           offset + (is_packed ? 0 : next - window.data())};
    std::optional<EventHeader> call;
    if (!take_sample(record, call, events)) {
      break;
    }
    next += header.size;
    ++count;
    if (call) {
      count += repeats_.repeat(next, last, window.end(), *call, events);
      memory_.last_time = call->time;
    }
  }
  if (count == 0) {
    records_.reject();
  } else {
    records_.pass(next - window.data(), count);
  }
}

// False if it is damaged. Gives the stamp of a call that others may well repeat.
bool RecordDecoder::take_sample(const Record& record, std::optional<EventHeader>& call,
                                EventBlock& events) {
  const EventIndex event = recording_->table.event_of_sample(record.body);
  if (event == no_event) {
    return false;
  }
  const SampleLayout& layout = recording_->table.layout(event);
  const EventType& type = *types_[event];
  std::string_view payload;
  if (!layout.check(record.body, payload) || !type.fires_event ||
      (type.call && payload.size() < payload_sizes_[event])) {
    return false;
  }
  EventHeader header = layout.stamp(record.body);
  if (!place_in_time(record, header.time, events)) {
    return true;
  }
  header.time = memory_.last_time;
  if (type.want.is_wanted) {
    add_typed(record, event, header, payload, events);
  } else {
    events.skipped_types.add(event);
  }
  if (!type.call) {
    return true;
  }
  static constexpr Want everything;
  header.number = type.call->number(payload);
  const std::uint64_t index = Calls::index_of(header.number, type.call->is_return());
  const Want& want = index < call_wants_.size() ? call_wants_[index] : everything;
  header.flags = want.is_plain ? plain_event : 0;
  if (want.is_wanted) {
    type.call->add(header, payload, want.words, want.memory, events);
  } else {
    events.skipped_calls.add(index);
  }
  if (want.is_wanted && want.stacks) {
    add_stacks(event, record.body, events);
  } else if (!type.want.is_wanted) {
    repeats_.learn({record.body.data() - record_header_size, record.body.end()},
                   payload.data() - record.body.data(), event, layout, *type.call, header.number,
                   want);
    call = header;
  }
  return true;
}

void RecordDecoder::add_typed(const Record& record, EventIndex event, EventHeader header,
                              std::string_view payload, EventBlock& events) {
  const EventType& type = *types_[event];
  const SampleLayout& layout = recording_->table.layout(event);
  header.number = event;
  header.kind = type.role == EventType::Role::sample ? counter_sampled : tracepoint_hit;
  header.flags = (record.is_in_user_mode() ? 0 : in_kernel_mode) |
                 (type.want.is_plain ? plain_event : 0) |
                 (!type.want.is_plain && payload.size() < payload_sizes_[event] ? lacks_fields : 0);
  header.missing = layout.missing_measures();
  Measures measures;
  events.add(header, type.want.words != 0 ? layout.measure(record.body, measures)
                                          : std::span<const Word>());
  if (type.want.payload) {
    events.add_part({payload_part, payload});
  }
  if (type.want.stacks) {
    add_stacks(event, record.body, events);
  }
}

void RecordDecoder::add_stacks(EventIndex event, std::string_view sample, EventBlock& events) {
  // The user's part of the chain is in a later record.
  constexpr auto deferred_user_context = static_cast<std::uint64_t>(-640);
  const OpenedEvent& opened = recording_->description.events[event];
  const StackParts parts = recording_->table.layout(event).stack_parts(sample);
  std::string_view rest = parts.call_chain;
  if (has_kernel_stack(opened)) {
    const std::string_view kernel =
        part_of_chain(rest, PERF_CONTEXT_KERNEL).value_or(rest.substr(0, 0));
    events.add_part({kernel_stack_part, kernel});
    rest = {kernel.end(), rest.end()};
  }
  if (has_user_copy(opened, recording_->description)) {
    // A kernel thread has no registers in user mode, and no stack there.
    const std::uint16_t form = parts.registers.empty() ? user_frames_part : sampled_registers_part;
    events.add_part({form, parts.registers, opened.attr.sample_regs_user, parts.is_narrow});
    events.add_part({user_stack_part, parts.copy, 0, parts.is_cut});
    return;
  }
  const std::optional<std::string_view> chain = part_of_chain(rest, PERF_CONTEXT_USER);
  if (!chain && part_of_chain(parts.call_chain, deferred_user_context)) {
    notice(Notice::remark("deferred-stacks",
                          "its user stacks are deferred, and dtq does not read those"));
  } else if (has_user_chain(opened)) {
    events.add_part({user_chain_part, chain.value_or("")});
  }
}

// False if the record is damaged.
bool RecordDecoder::take_other(const Record& record, EventBlock& events) {
  if (record.type == finished_round_record) {
    events.end_round();
  } else if (record.type == auxtrace_record) {
    notice(Notice::remark(
        "hardware-trace",
        "its hardware trace is not decoded; `perf inject --itrace` turns that into samples"));
  } else if (record.type == build_id_record) {
    memory_.listed.add_build_id(record.misc, record.body);
    ++lessons_;
  } else if (record.is_from_kernel()) {
    const std::optional<EventHeader> stamp = recording_->table.stamp_of(record);
    if (!stamp) {
      return false;
    }
    take_kernel_record(record, *stamp, events);
  }
  return true;
}

void RecordDecoder::take_kernel_record(const Record& record, EventHeader stamp,
                                       EventBlock& events) {
  const bool is_made_up = is_made_up_by_perf(record, stamp.time, recording_->table.layout(0));
  if (!call_wants_.empty() && shows_narrow_process(record)) {
    call_wants_ = {};
    repeats_ = {};
    ++lessons_;
  }
  if (record.type == PERF_RECORD_LOST || record.type == PERF_RECORD_LOST_SAMPLES) {
    count_loss(record, is_made_up);
  } else if (record.type == PERF_RECORD_THROTTLE) {
    notice(Notice::remark(
        "throttled",
        "the kernel paused sampling at times, as its rate was too high; `perf record -F` sets it"));
  } else if ((is_made_up || place_in_time(record, stamp.time, events)) &&
             tells_of_tasks(record, recording_->contents)) {
    stamp.time = is_made_up ? 0 : memory_.last_time;
    add_task_event(record, stamp, is_made_up, memory_.listed, events);
  }
}

// When a ring has room again after it was full, the kernel writes a LOST record. When hardware
// drops samples, it writes LOST_SAMPLES. At the end, perf asks each event how much of it did not
// fit the ring, and makes up LOST_SAMPLES records of that: the same losses as in the LOST records,
// and any that came too late for one.
void RecordDecoder::count_loss(const Record& record, bool is_made_up) {
  constexpr std::uint16_t dropped_by_filter = 1 << 15;
  const bool is_lost_samples = record.type == PERF_RECORD_LOST_SAMPLES;
  // LOST begins with an event's id.
  const auto count = load<std::uint64_t>(record.body, is_lost_samples ? 0 : sizeof(std::uint64_t));
  if (count == 0 || (is_lost_samples && (record.misc & dropped_by_filter) != 0)) {
    return;
  }
  if (is_lost_samples && !is_made_up) {
    records_.report_loss(Loss::events_lost, record.offset, "the hardware dropped samples", count);
    return;
  }
  ++lessons_;
  const std::uint64_t before = std::max(memory_.lost_by_kernel, memory_.lost_by_perf);
  const std::uint64_t told = (is_lost_samples ? memory_.lost_by_perf : memory_.lost_by_kernel) +=
      count;
  if (told > before) {
    records_.report_loss(Loss::events_lost, record.offset,
                         "perf could not keep up (a larger `perf record -m` may help)",
                         told - before);
  }
}

// Sets the last time to the one that the record takes. False if its own is damaged.
bool RecordDecoder::place_in_time(const Record& record, Time time, EventBlock& events) {
  // `perf record --off-cpu` adds its totals at the end, with times from here on.
  constexpr Time end_of_time = ~Time{0} << 32;
  Time& last = memory_.last_time;
  const bool has_times = recording_->contents.info.has_timestamps;
  const bool is_usual = time != 0 && last != 0 && is_near(time, last);
  lessons_ += has_times && !is_usual ? 1 : 0;
  if (time == 0 || time >= end_of_time || !has_times) {
    if (has_times && record.type == PERF_RECORD_SAMPLE) {
      notice(Notice::remark("times-missing",
                            "some samples have no time, and take that of the record before them"));
    }
    time = last;
  } else if (!is_usual && last != 0 &&
             (time < last || !is_near(time, memory_.last_rejected_time))) {
    // Two in a row would show that the leap is real.
    memory_.last_rejected_time = time;
    records_.report_loss(Loss::records_damaged, record.offset, "a time that cannot be right");
    return false;
  }
  last = time;
  // Before the first time is known, a record without one must not become the origin.
  if (time != 0 || record.type == PERF_RECORD_SAMPLE) {
    events.observe(time);
  }
  return true;
}

}  // namespace dtq::perf
