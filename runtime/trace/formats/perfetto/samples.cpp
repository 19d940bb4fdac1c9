#include "runtime/trace/formats/perfetto/samples.h"

#include <fmt/format.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/stack_text.h"
#include "runtime/base/error.h"
#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/perf_data/event_names.h"
#include "runtime/trace/formats/perfetto/message.h"
#include "runtime/trace/model/counters.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq::perfetto {
namespace {

// By PerfEvents.Counter. A timebase that names none is the clock.
constexpr auto counter_names = std::to_array<std::string_view>({"cpu-clock",
                                                                "cpu-clock",
                                                                "page-faults",
                                                                "task-clock",
                                                                "context-switches",
                                                                "cpu-migrations",
                                                                "minor-faults",
                                                                "major-faults",
                                                                "alignment-faults",
                                                                "emulation-faults",
                                                                "cycles",
                                                                "instructions",
                                                                "cache-references",
                                                                "cache-misses",
                                                                "branch-instructions",
                                                                "branch-misses",
                                                                "bus-cycles",
                                                                "stalled-cycles-frontend",
                                                                "stalled-cycles-backend",
                                                                "ref-cycles"});

struct PerfSample {
  EventHeader header = {};
  std::optional<std::uint64_t> callstack = {};
  std::uint64_t lost = 0;
  // It may only tell of a loss, or of the profiler itself.
  bool is_sample = true;
  bool is_in_scope = true;
  bool has_stopped = false;
};

PerfSample parse_sample(std::string_view bytes) {
  enum : std::uint8_t {
    cpu = 1,
    pid = 2,
    tid = 3,
    callstack_iid = 4,
    cpu_mode = 5,
    kernel_records_lost = 17,
    sample_skipped_reason = 18,
    producer_event = 19,
  };
  enum : std::uint8_t { mode_kernel = 1, skip_not_in_scope = 4 };
  PerfSample sample;
  visit_fields(bytes, [&](const ProtoField& field) {
    if (field.tag == cpu) {
      sample.header.cpu = static_cast<std::uint16_t>(field.number);
    } else if (field.tag == pid || field.tag == tid) {
      (field.tag == pid ? sample.header.pid : sample.header.tid) =
          std::max(int32_of(field), unknown_id);
    } else if (field.tag == callstack_iid) {
      sample.callstack = field.number;
    } else if (field.tag == cpu_mode) {
      sample.header.flags = field.number == mode_kernel ? in_kernel_mode : 0;
    } else if (field.tag == kernel_records_lost) {
      sample.lost = field.number;
    } else if (field.tag == sample_skipped_reason) {
      sample.is_in_scope = field.number != skip_not_in_scope;
    } else if (field.tag == producer_event) {
      sample.has_stopped = true;
    }
  });
  sample.is_sample = sample.lost == 0 && !sample.has_stopped && sample.is_in_scope;
  return sample;
}

// The trace has the names of frames but not their addresses, which func(arg0) needs.
Word stand_in_for(std::string_view frame) {
  constexpr int hash_shift = 12;
  return static_cast<Word>(stand_in_base | (TextHash()(frame) >> hash_shift));
}

}  // namespace

std::uint32_t Samples::add_type(EventType type) {
  type.role = EventType::Role::sample;
  contents_->types.push_back(std::move(type));
  contents_->has_bare_tids = contents_->has_user_stacks = true;
  return static_cast<std::uint32_t>(contents_->types.size() - 1);
}

Samples::Timebase Samples::add_timebase(std::string_view timebase) {
  enum : std::uint8_t { period = 1, frequency = 2, tracepoint = 3, counter = 4, raw_event = 5 };
  constexpr std::size_t most_timebases = 256;
  if (timebases_.size() == most_timebases) {
    throw Error(fmt::format("{} has more than {} kinds of sample, which is more than dtq reads",
                            contents_->name, most_timebases));
  }
  const Message message(timebase);
  const std::uint64_t index = message[counter].number;
  if (message.find(tracepoint) || message.find(raw_event) || index >= counter_names.size()) {
    return {add_type({.name = {"event", "", "", "sample"}}), 0};
  }
  const auto event = std::ranges::find(counter_events(), counter_names[index], &CounterEvent::name);
  const std::uint64_t every = message[period].number;
  const std::uint32_t number =
      add_type({.name = {"event", event->type == PERF_TYPE_SOFTWARE ? "software" : "hardware", "",
                         std::string(event->name)},
                .counter = CounterSpec{event->type, event->config, true, true, every}});
  const bool counts_time = event->name.ends_with("-clock") && every != 0;
  return {number, counts_time ? (1'000'000'000 + (every / 2)) / every : message[frequency].number};
}

void Samples::survey_perf(std::string_view sample, const SequenceState& state,
                          Omissions& omissions) {
  const PerfSample parsed = parse_sample(sample);
  if (parsed.lost != 0) {
    omissions.add_lost("the kernel's buffer of samples was full", parsed.lost);
  } else if (parsed.has_stopped) {
    omissions.add_lost("the profiler stopped early, to save memory", 0);
  } else if (!parsed.is_in_scope) {
    omissions.add_unread("perf_sample of a process out of scope");
  } else if (!timebases_.contains(state.timebase)) {
    timebases_.emplace(state.timebase, add_timebase(state.timebase));
    contents_->has_cpu = contents_->has_stacks = contents_->tasks.is_system_wide = true;
  }
}

void Samples::survey_streamed() {
  if (!streamed_) {
    streamed_ = add_type({.name = {"event", "", "", "sample"}});
  }
}

void Samples::end_survey() {
  EventType* best = streamed_ ? &contents_->types[*streamed_] : nullptr;
  std::uint64_t rate = 0;
  for (const auto& [bytes, timebase] : timebases_) {
    EventType& type = contents_->types[timebase.number];
    if (perf::fitness_as_clock(type.name.name) >
        (best != nullptr ? perf::fitness_as_clock(best->name.name) : 0)) {
      best = &type;
      rate = timebase.rate;
    }
  }
  if (best != nullptr) {
    best->clock_rate = rate;
  }
}

void Samples::add(EventHeader header, std::optional<std::uint64_t> callstack, SequenceState& state,
                  EventBlock& events) {
  events.observe(header.time);
  if (!contents_->types[header.number].want.is_wanted) {
    events.skipped_types.add(header.number);
    return;
  }
  const Stacks unknown = {std::string(header.has(in_kernel_mode) ? unknown_frame : ""),
                          std::string(unknown_frame)};
  const Stacks& stacks = callstack ? callstacks_.find(*callstack, state) : unknown;
  // Unless it was asked for the kernel's frames, a sample in the kernel has only the process's.
  std::string_view innermost = header.has(in_kernel_mode) ? stacks.kernel : stacks.user;
  innermost = innermost.empty() ? unknown_frame : innermost;
  const std::string_view frame = take_frame(innermost);
  header.kind = counter_sampled;
  events.add(header, {stand_in_for(frame)});
  events.add_part({sampled_frame_part, frame});
  if (contents_->types[header.number].want.stacks) {
    const bool lacks_kernel = header.has(in_kernel_mode) && stacks.kernel.empty();
    events.add_part({kernel_frames_part, lacks_kernel ? unknown_frame : stacks.kernel});
    events.add_part({user_frames_part, stacks.user});
  }
}

void Samples::decode_perf(std::string_view sample, Sequence& sequence, EventBlock& events) {
  PerfSample parsed = parse_sample(sample);
  if (!parsed.is_sample) {
    return;
  }
  const auto timebase = timebases_.find(sequence.state().timebase);
  if (timebase == timebases_.end()) {
    throw Damage("a sample of an event that the trace does not describe");
  }
  parsed.header.time = clocks_->convert(sequence.stamp());
  parsed.header.number = timebase->second.number;
  add(parsed.header, parsed.callstack, sequence.state(), events);
}

void Samples::decode_streamed(std::string_view samples, SequenceState& state, EventBlock& events) {
  enum : std::uint8_t { callstack_iid = 1, timestamp_delta_us = 2 };
  std::vector<std::uint64_t> callstacks;
  std::vector<Stamp> stamps;
  visit_fields(samples, [&](const ProtoField& field) {
    if (field.tag == callstack_iid) {
      visit_numbers(field, [&](std::uint64_t id) { callstacks.push_back(id); });
    } else if (field.tag == timestamp_delta_us) {
      visit_numbers(field, [&](std::uint64_t gap) {
        stamps.push_back(state.advance(static_cast<std::int64_t>(gap)));
      });
    }
  });
  if (stamps.size() < callstacks.size() || !streamed_) {
    throw Damage("a sample without a time");
  }
  for (std::size_t index = 0; index < callstacks.size(); ++index) {
    add({clocks_->convert(stamps[index]), state.thread->pid, state.thread->tid, *streamed_},
        callstacks[index], state, events);
  }
}

}  // namespace dtq::perfetto
