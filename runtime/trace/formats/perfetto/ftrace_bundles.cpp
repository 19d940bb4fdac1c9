#include "runtime/trace/formats/perfetto/ftrace_bundles.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/trace/formats/perfetto/message.h"

namespace dtq::perfetto {
namespace {

using kernel::Value;

constexpr std::uint32_t event_field = 2;
constexpr std::uint64_t end_of_time = std::numeric_limits<std::uint64_t>::max();

struct FtraceEvent {
  std::uint64_t time = 0;
  std::int32_t tid = unknown_id;
  // Its tag tells which tracepoint it is.
  ProtoField body = {};
};

FtraceEvent parse_event(std::string_view bytes) {
  enum : std::uint8_t { timestamp = 1, pid = 2 };
  FtraceEvent event;
  bool has_time = false;
  visit_fields(bytes, [&](const ProtoField& field) {
    if (field.has_bytes()) {
      event.body = field;
    } else if (field.tag == timestamp) {
      event.time = field.number;
      has_time = true;
    } else if (field.tag == pid) {
      event.tid = std::max(int32_of(field), unknown_id);
    }
  });
  if (!has_time || !event.body.has_bytes()) {
    throw Damage("an ftrace event without a time or a kind");
  }
  return event;
}

ClockId clock_of(std::uint64_t ftrace_clock_field) {
  enum : std::uint8_t { boot = 0, mono_raw = 4 };
  if (ftrace_clock_field == boot) {
    return boot_clock;
  }
  return ftrace_clock_field == mono_raw ? raw_monotonic_clock : ftrace_clock;
}

}  // namespace

FtraceBundles::Bundle FtraceBundles::parse(std::string_view bytes) {
  enum : std::uint8_t {
    cpu = 1,
    lost_events = 3,
    compact_sched = 4,
    clock = 5,
    ftrace_timestamp = 6,
    boot_timestamp = 7,
    error = 8,
    generic_event_descriptors = 11,
  };
  constexpr std::uint64_t most_cpus = 1 << 16;
  Bundle bundle;
  visit_fields(bytes, [&](const ProtoField& field) {
    if (field.tag == cpu && field.number < most_cpus) {
      bundle.cpu = int32_of(field);
    } else if (field.tag == lost_events) {
      bundle.follows_loss = field.number != 0;
    } else if (field.tag == compact_sched) {
      bundle.compact = field.bytes;
    } else if (field.tag == clock) {
      bundle.clock = clock_of(field.number);
    } else if (field.tag == ftrace_timestamp || field.tag == boot_timestamp) {
      (field.tag == boot_timestamp ? bundle.boot_time : bundle.own_time) = field.number;
    } else if (field.tag == error) {
      bundle.has_errors = true;
    } else if (field.tag == generic_event_descriptors) {
      tracepoints_.describe(field.bytes);
    }
  });
  if (bundle.cpu == unknown_cpu) {
    throw Damage("ftrace events without a CPU");
  }
  return bundle;
}

Tracepoints::Kind& FtraceBundles::kind_of(const CompactSched::Entry& entry) {
  return *tracepoints_.find({entry.is_switch ? sched_switch_id : sched_waking_id});
}

std::span<const Value> FtraceBundles::values_of(const CompactSched::Entry& entry,
                                                const Running& running) {
  using enum Value::Type;
  if (entry.is_switch) {
    values_ = {{"prev_comm", text, {}, running.name},    {"prev_pid", integer, running.tid},
               {"prev_prio", integer, running.priority}, {"prev_state", integer, entry.detail},
               {"next_comm", text, {}, entry.name},      {"next_pid", integer, entry.tid},
               {"next_prio", integer, entry.priority}};
  } else {
    values_ = {{"comm", text, {}, entry.name},
               {"pid", integer, entry.tid},
               {"prio", integer, entry.priority},
               {"target_cpu", integer, entry.detail}};
  }
  return values_;
}

void FtraceBundles::survey(std::string_view bytes, const SequenceState& state,
                           Omissions& omissions) {
  const Bundle bundle = parse(bytes);
  omissions.note_bundle(bundle.follows_loss, bundle.has_errors);
  if (bundle.own_time && bundle.boot_time &&
      std::exchange(last_tie_, bundle.own_time) != bundle.own_time) {
    clocks_->add_readings({{bundle.clock, *bundle.own_time}, {boot_clock, *bundle.boot_time}});
  }
  const CompactSched compact(bundle.compact);
  for (const bool is_switch : {true, false}) {
    if (const CompactSched::Entry example = {is_switch}; compact.has_any(is_switch)) {
      tracepoints_.learn(kind_of(example), values_of(example, Running()));
    }
  }
  Message(bytes).for_each(event_field, [&](const ProtoField& field) {
    const ProtoField body = parse_event(field.bytes).body;
    if (Tracepoints::Kind* kind = tracepoints_.find(body)) {
      tracepoints_.learn(*kind, tracepoints_.values_of(*kind, body, state));
    } else {
      omissions.add_unread(fmt::format("ftrace event #{}", body.tag));
    }
  });
}

Time FtraceBundles::time_of(std::uint64_t time, const Bundle& bundle, EventBlock& events) {
  const Time converted = clocks_->convert({bundle.clock, time});
  events.observe(converted);
  return converted;
}

void FtraceBundles::add_compact(const CompactSched::Entry& entry, const Bundle& bundle,
                                Running& running, EventBlock& events) {
  const Time time = time_of(entry.time, bundle, events);
  if (Tracepoints::Kind& kind = kind_of(entry); tracepoints_.is_wanted(kind, events)) {
    tracepoints_.add(kind, {.time = time, .tid = running.tid, .cpu = bundle.cpu},
                     values_of(entry, running), events);
  }
  if (entry.is_switch) {
    running.tid = std::max(entry.tid, unknown_id);
    running.priority = entry.priority;
    running.name = entry.name;
  }
}

// So that the task does not leave its CPU under the name with which it came.
void FtraceBundles::follow_renaming(std::uint32_t id, std::int32_t tid,
                                    std::span<const Value> values) {
  const std::string_view name = id == task_rename_id
                                    ? text_among(values, "newcomm")
                                    : name_of_program(text_among(values, "filename"));
  const auto pid = std::ranges::find(values, "pid", &Value::name);
  for (auto& [cpu, running] : running_) {
    if (running.tid == (pid != values.end() ? pid->number : tid) && !name.empty()) {
      running.name = name;
    }
  }
}

void FtraceBundles::decode(std::string_view bytes, const SequenceState& state, EventBlock& events) {
  const Bundle bundle = parse(bytes);
  Running& running = running_[bundle.cpu];
  if (bundle.follows_loss) {
    running = {};
  }
  CompactSched compact(bundle.compact);
  const auto add_compact_until = [&](std::uint64_t time) {
    while (const std::optional<CompactSched::Entry> entry = compact.next_until(time)) {
      add_compact(*entry, bundle, running, events);
    }
  };
  Message(bytes).for_each(event_field, [&](const ProtoField& field) {
    const auto [own_time, tid, body] = parse_event(field.bytes);
    add_compact_until(own_time);
    Tracepoints::Kind* kind = tracepoints_.find(body);
    const Time time = time_of(own_time, bundle, events);
    if (kind == nullptr || !tracepoints_.is_wanted(*kind, events)) {
      return;
    }
    const std::span<const Value> values = tracepoints_.values_of(*kind, body, state);
    tracepoints_.add(*kind, {.time = time, .tid = tid, .cpu = bundle.cpu}, values, events);
    if (body.tag == task_rename_id || body.tag == sched_process_exec_id) {
      follow_renaming(body.tag, tid, values);
    }
  });
  add_compact_until(end_of_time);
}

}  // namespace dtq::perfetto
