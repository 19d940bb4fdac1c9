// Performance counters, and the names of their probes: cpc:::EVENT-MODE-COUNT.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/trace/model/event.h"

namespace dtq {

// An event that the kernel defines for all machines, in the terms of perf_event_open(2).
struct CounterEvent {
  std::string_view name;
  std::uint32_t type;
  std::uint64_t config;
};

// Under perf's names, and then again under DTrace's generic ones.
std::span<const CounterEvent> counter_events();

// How many events a sample stands for where a description leaves that open.
std::uint64_t usual_period(const CounterEvent& event);

// What the name of a cpc probe says.
struct CounterSpec {
  std::uint32_t type;
  std::uint64_t config;
  bool in_user_mode;
  bool in_kernel_mode;
  // Nanoseconds for a clock, else events. 0 in a recording whose samples have no fixed period.
  std::uint64_t period;

  // Such as "cache-misses-user-10000" or "PAPI_tot_ins-all-5000". Throws Error, saying what is
  // wrong with the name.
  static CounterSpec parse(std::string_view name);

  // Nothing if it is none of counter_events().
  std::optional<std::string> probe_name() const;

  bool operator==(const CounterSpec&) const = default;
};

// Under perf's name. Null if there is none.
const CounterEvent* find_counter_event(std::uint32_t type, std::uint64_t config);

}  // namespace dtq
