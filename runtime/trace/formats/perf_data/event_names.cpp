#include "runtime/trace/formats/perf_data/event_names.h"

#include <fmt/format.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/base/look_up.h"
#include "runtime/trace/model/counters.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq::perf {
namespace {

// The software events that no cpc probe counts.
constexpr auto uncounted_names = std::to_array<std::pair<std::uint64_t, std::string_view>>({
    {PERF_COUNT_SW_DUMMY, "dummy"},
    {PERF_COUNT_SW_BPF_OUTPUT, "bpf-output"},
    {PERF_COUNT_SW_CGROUP_SWITCHES, "cgroup-switches"},
});

// By `type`.
constexpr std::array type_names = {"hardware", "software", "tracepoint",
                                   "cache",    "raw",      "breakpoint"};

std::string_view up_to(std::string_view text, std::string_view stops) {
  return text.substr(0, text.find_first_of(stops));
}

// On a hybrid CPU, the high half of a hardware event's config is the PMU.
std::uint64_t pmu_of(const perf_event_attr& attr) {
  return attr.type == PERF_TYPE_HARDWARE ? attr.config >> 32 : attr.type;
}

// Empty unless the event is one of those that the kernel defines for all machines.
std::string_view standard_name(const perf_event_attr& attr) {
  if (attr.type != PERF_TYPE_HARDWARE && attr.type != PERF_TYPE_SOFTWARE) {
    return "";
  }
  const bool is_software = attr.type == PERF_TYPE_SOFTWARE;
  const std::uint64_t config = is_software ? attr.config : attr.config & 0xffff'ffff;
  if (const CounterEvent* event = find_counter_event(attr.type, config)) {
    return event->name;
  }
  return is_software ? look_up(uncounted_names, config).value_or("") : "";
}

// perf's names are NAME:MODIFIERS, NAME/TERMS/MODIFIERS and PMU/NAME,TERMS/MODIFIERS, where a term
// is mostly KEY=VALUE.
EventName split(std::string_view text, const perf_event_attr& attr) {
  const std::string_view head = up_to(text, "/");
  const std::string_view terms = up_to(text.substr(std::min(head.size() + 1, text.size())), "/");
  const std::string_view first_term = up_to(terms, ",:");
  const bool has_name_in_terms = !first_term.empty() && first_term.find('=') == std::string::npos;
  if (has_name_in_terms) {
    return {std::string(head), std::string(first_term)};
  }
  const bool is_generic = !standard_name(attr).empty() || attr.type == PERF_TYPE_HW_CACHE;
  if (!terms.empty() && !is_generic) {
    return {std::string(head), std::string(terms)};
  }
  return {attr.type < type_names.size() ? type_names[attr.type] : "pmu",
          std::string(up_to(head, ":"))};
}

// Higher is better; 0 means that the event does not measure time.
int fitness_of(const OpenedEvent& event, const Description& description) {
  if (event.attr.sample_period == 0) {
    return 0;  // a member of a group that only its leader samples
  }
  const std::string_view standard = standard_name(event.attr);
  const std::string name =
      standard.empty() ? name_of(event, description).name : std::string(standard);
  return event.attr.type != PERF_TYPE_TRACEPOINT ? fitness_as_clock(name) : 0;
}

bool can_overlap(const perf_event_attr& a, const perf_event_attr& b) {
  const bool share_a_mode =
      (a.exclude_user | b.exclude_user) == 0 || (a.exclude_kernel | b.exclude_kernel) == 0;
  return share_a_mode && (pmu_of(a) == pmu_of(b) || pmu_of(a) == 0 || pmu_of(b) == 0);
}

// The period of the two clocks is in nanoseconds.
std::uint64_t rate_of(const perf_event_attr& attr) {
  if (attr.freq != 0) {
    return attr.sample_freq;
  }
  return attr.type == PERF_TYPE_SOFTWARE && attr.sample_period != 0
             ? 1'000'000'000 / attr.sample_period
             : 0;
}

}  // namespace

int fitness_as_clock(std::string_view name) {
  if (name == "cpu-clock" || name == "task-clock") {
    return name == "cpu-clock" ? 3 : 2;
  }
  return name == "cycles" || name == "cpu-cycles" || name == "cpu_cycles" ? 1 : 0;
}

EventName name_of(const OpenedEvent& event, const Description& description) {
  if (const TracepointFormat* format = description.format_of(event)) {
    return {format->group, format->name};
  }
  const std::size_t colon = event.name.find(':');
  if (event.attr.type == PERF_TYPE_TRACEPOINT && colon != std::string::npos) {
    return {event.name.substr(0, colon), std::string(up_to(event.name.substr(colon + 1), ":/"))};
  }
  EventName name = split(event.name, event.attr);
  if (name.name.empty()) {
    name.name = standard_name(event.attr);
  }
  if (name.name.empty()) {
    name.name = fmt::format("{:#x}", std::uint64_t{event.attr.config});
  }
  return name;
}

TimeEvents choose_time_events(const Description& description) {
  const std::vector<OpenedEvent>& events = description.events;
  TimeEvents chosen;
  int best_fitness = 0;
  for (std::size_t index = 0; index < events.size(); ++index) {
    const perf_event_attr& attr = events[index].attr;
    const int fitness = fitness_of(events[index], description);
    if (fitness > best_fitness) {
      best_fitness = fitness;
      chosen = {{index}, rate_of(attr)};
    } else if (fitness > 0 && fitness == best_fitness && rate_of(attr) == chosen.rate &&
               std::ranges::none_of(chosen.indexes, [&](std::size_t other) {
                 return can_overlap(attr, events[other].attr);
               })) {
      chosen.indexes.push_back(index);
    }
  }
  return chosen;
}

}  // namespace dtq::perf
