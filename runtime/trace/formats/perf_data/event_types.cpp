#include "runtime/trace/formats/perf_data/event_types.h"

#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "runtime/base/word.h"
#include "runtime/trace/formats/perf_data/event_names.h"
#include "runtime/trace/formats/perf_data/sample_layout.h"
#include "runtime/trace/model/counters.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq::perf {
namespace {

constexpr auto all_advice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"syscall", "record with `perf record -e 'raw_syscalls:*'`"},
    {"sched",
     "record with `perf record --switch-events -e sched:sched_waking,sched:sched_wakeup_new`"},
    {"proc", "record with `perf record -e sched:sched_process_exec -e 'signal:*'`"},
    {"profile", "record with `perf record -e cpu-clock -F 997`"},
    {"cpc", "record with `perf record -e EVENT -c COUNT`"},
    {"io", "record with `perf record -a -e block:block_bio_queue -e 'block:block_*_complete'`"},
    {"vminfo", "record with `perf record -e page-faults,major-faults -c 1 -d`"},
    {"sysinfo", "record with `perf record --switch-events -e 'raw_syscalls:*'`"},
    {"intr", "record with `perf record -a -e 'irq:*' -e 'irq_vectors:local_timer_*'`"},
    {"tcp",
     "record with `perf record -a -e 'sock:inet_sock_set_state,sock:sock_*_length' -e "
     "tcp:tcp_receive_reset,tcp:tcp_rcv_space_adjust`"},
    {"lockstat", "record with `perf record -e 'lock:contention_*'`"},
    {"vtimestamp", "record with `perf record --switch-events`"},
    {"args->address", "record with `perf record -d`"},
    {"event", "name the event with `perf record -e`; `perf list` shows them all"},
    {"sdt", "name the tracepoint with `perf record -e`; `perf list tracepoint` shows them all"},
    {"cpu", "record with `perf record --sample-cpu`"},
    {"lgrp", "record with `perf record --sample-cpu`"},
    {"chip", "record with `perf record --sample-cpu`"},
    {"stack", "record as root with `perf record -g`"},
    {"ustack",
     "record with `perf record --call-graph dwarf` on x86 or arm64, or with `-g` if the programs "
     "keep frame pointers"},
    {"timestamp", "record with `perf record -T`"},
    {"walltimestamp", "record with `perf record -k monotonic`"},
    {"memory",
     "record with `perf record -e 'syscalls:*'` on a kernel whose tracepoints copy strings, or "
     "with strace"},
    {"args->addr", "record with `perf record -d`"},
    {"args->data_src", "record with `perf record -d`"},
    {"args->phys_addr", "record with `perf record --phys-data`"},
    {"args->period", "record with `perf record -P`"},
    {"args->weight", "record with `perf record -W`"},
});

bool has_all(const OpenedEvent& event, std::uint64_t parts) {
  return (event.attr.sample_type & parts) == parts;
}

TaskFacts facts_of(std::span<const OpenedEvent> events, bool is_system_wide) {
  TaskFacts facts = {.is_system_wide = is_system_wide};
  for (const OpenedEvent& event : events) {
    const perf_event_attr& attr = event.attr;
    // The kernel reports forks and exits to any event that asks for names or mappings.
    facts.forks |= (attr.task | attr.comm | attr.mmap | attr.mmap2 | attr.mmap_data) != 0;
    facts.names |= attr.comm != 0;
    facts.execs |= attr.comm != 0 && attr.comm_exec != 0;
    facts.switches_out |= attr.context_switch != 0;
  }
  facts.exits = facts.forks;
  facts.switches_in = facts.switches_out;
  return facts;
}

CounterSpec spec_of(const perf_event_attr& attr) {
  // On a hybrid CPU, the high half of a generic event's config is the PMU.
  const bool is_generic = attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_HW_CACHE;
  CounterSpec spec = {attr.type, is_generic ? attr.config & 0xffff'ffff : attr.config,
                      attr.exclude_user == 0, attr.exclude_kernel == 0,
                      attr.freq != 0 ? 0 : attr.sample_period};
  // The kernel turns the frequency of a clock into a fixed period.
  if (attr.freq != 0 && attr.sample_freq != 0 && attr.type == PERF_TYPE_SOFTWARE &&
      attr.config <= PERF_COUNT_SW_TASK_CLOCK) {
    spec.period = 1'000'000'000 / attr.sample_freq;
  }
  return spec;
}

EventType type_of(const OpenedEvent& event, const Description& description,
                  const SampleLayout& layout) {
  const perf_event_attr& attr = event.attr;
  const TracepointFormat* format =
      layout.has(PERF_SAMPLE_RAW) ? description.format_of(event) : nullptr;
  const EventName name = name_of(event, description);
  const bool is_switch =
      name.name == "sched_switch" ||
      (attr.type == PERF_TYPE_SOFTWARE && attr.config == PERF_COUNT_SW_CONTEXT_SWITCHES);
  EventType type = {
      .role = format != nullptr ? EventType::Role::tracepoint : EventType::Role::sample,
      .name = {"event", name.group, "", name.name},
      .format = format != nullptr ? *format : TracepointFormat(),
      .measures = layout.measure_names(description.events.size()),
      .fires_event = !event.is_dummy(),
      .marks_departure = is_switch && attr.freq == 0 && attr.sample_period == 1};
  std::erase_if(type.measures,
                [&](const auto& named) { return type.format.find(named.first) != nullptr; });
  // A member of a group that only its leader samples has no period.
  if (attr.sample_period != 0 && spec_of(attr).probe_name()) {
    type.counter = spec_of(attr);
  }
  return type;
}

std::optional<Word> place_in(const CpuPlaces& places, std::int32_t cpu) {
  return places.contains(cpu) ? std::optional(places.at(cpu)) : std::nullopt;
}

void add_type(EventType type, const OpenedEvent& event, Contents& contents, TraceReport& report) {
  const auto is_same = [&](const EventType& other) {
    return other.role == type.role && other.name == type.name;
  };
  if (type.role == EventType::Role::tracepoint) {
    type.feeds_providers = std::ranges::none_of(contents.types, is_same);
  } else if (event.attr.type == PERF_TYPE_TRACEPOINT) {
    contents.notice(report,
                    Notice::remark("formats-missing",
                                   "tracepoints whose format or payload is missing fire only "
                                   "event:::, without fields"));
  }
  if (!type.feeds_providers) {
    contents.notice(
        report, Notice::remark("tracepoint-repeated",
                               "{}:{} was recorded more than once; the repeats fire only event:::",
                               type.format.group, type.format.name));
  }
  contents.types.push_back(std::move(type));
}

}  // namespace

bool has_kernel_stack(const OpenedEvent& event) {
  return has_all(event, PERF_SAMPLE_CALLCHAIN) && event.attr.exclude_callchain_kernel == 0 &&
         event.attr.exclude_kernel == 0;
}

bool has_user_chain(const OpenedEvent& event) {
  return has_all(event, PERF_SAMPLE_CALLCHAIN) && event.attr.exclude_callchain_user == 0;
}

bool has_user_copy(const OpenedEvent& event, const Description& description) {
  const std::string& machine = description.machine;
  return has_all(event, PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER) &&
         (machine.empty() || machine == "x86_64" || machine == "aarch64" ||
          machine.ends_with("86"));
}

Contents contents_of(const std::string& name, const Description& description,
                     const EventTable& table, const Prelude& prelude, TraceReport& report) {
  Contents contents = {.name = name,
                       .info = {.format = "perf.data file",
                                .has_timestamps = false,
                                .wall_clock_offset = description.wall_clock_offset,
                                .target_pid = prelude.target_pid,
                                .architecture = description.machine},
                       .advice = all_advice,
                       .late_cause = "recorded too long after later events to be put before them",
                       .tasks = facts_of(description.events, prelude.is_system_wide),
                       .place_of = [&](std::int32_t cpu) -> Contents::CpuPlace {
                         return {place_in(description.cpu_nodes, cpu),
                                 place_in(description.cpu_chips, cpu)};
                       },
                       .has_mappings = true,
                       .kernel_build_id = description.kernel_build_id,
                       .kernel_release = description.release};
  for (const OpenedEvent& event : description.events) {
    add_type(type_of(event, description, table.layout(contents.types.size())), event, contents,
             report);
    contents.has_cpu |= has_all(event, PERF_SAMPLE_CPU);
    if (!event.is_dummy()) {
      contents.info.has_timestamps |= has_all(event, PERF_SAMPLE_TIME);
      contents.has_stacks |= has_kernel_stack(event);
      contents.has_user_stacks |= has_user_chain(event) || has_user_copy(event, description);
    }
  }
  contents.arrival = contents.info.has_timestamps ? Arrival::promised : Arrival::as_read;
  contents.has_nodes = contents.has_cpu && !description.cpu_nodes.empty();
  contents.has_chips = contents.has_cpu && !description.cpu_chips.empty();
  const TimeEvents clocks = choose_time_events(description);
  for (const std::size_t index : clocks.indexes) {
    contents.types[index].clock_rate = clocks.rate;
  }
  return contents;
}

void explain_coverage(const Description& description, const Contents& contents,
                      const CapturePlan& plan, TraceReport& report) {
  for (std::size_t index = 0; index < description.events.size(); ++index) {
    const OpenedEvent& event = description.events[index];
    const EventType& type = contents.types[index];
    const auto tell_if = [&](bool is_so, const Notice& notice) {
      if (is_so && !event.is_dummy()) {
        contents.notice(report, notice);
      }
    };
    const bool is_used_tracepoint = type.want.is_used && event.attr.type == PERF_TYPE_TRACEPOINT;
    tell_if(!has_all(event, PERF_SAMPLE_TID) && (plan.reads_ids || plan.reads_execname),
            Notice::remark(
                "no-thread-ids",
                "some samples do not say which thread they are from; their pid and tid are -1"));
    tell_if(is_used_tracepoint && (event.attr.freq != 0 || event.attr.sample_period > 1),
            Notice::gap("tracepoint-sampled",
                        "{}:{} was sampled, so its probes fire for only some of what happened; "
                        "record without -F and -c",
                        type.name.module, type.name.name));
    tell_if(is_used_tracepoint && description.has_filter,
            Notice::gap("tracepoint-filtered",
                        "it was recorded with --filter, so its probes may fire for only some of "
                        "what happened"));
    tell_if(event.attr.write_backward != 0,
            Notice::gap("overwritten",
                        "it was recorded with --overwrite, so it holds only the events that were "
                        "still in the buffers"));
    tell_if(
        event.attr.inherit == 0 && !contents.tasks.is_system_wide,
        Notice::gap("not-inherited",
                    "it does not follow new threads and processes; record without --no-inherit, "
                    "--per-thread and -t"));
  }
}

}  // namespace dtq::perf
