// cpc:::EVENT-MODE-COUNT — fires each time that a performance counter has counted so many events.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/trace/providers/provider.h"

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

  bool operator==(const CounterSpec&) const = default;
};

class CpcProvider {
 public:
  // With `has_periods`, the probes have args->period.
  CpcProvider(Catalogue& catalogue, Signature context, bool has_periods = true);

  // Under the name as the script spells it.
  ProbeId offer(std::string name);
  // Under perf's name for the event. Nothing if it is none of counter_events().
  std::optional<ProbeId> offer(const CounterSpec& spec);

  void start(ProbeFilter& filter);

  // As in profile-N, arg0 is the kernel's program counter and arg1 the process's.
  void sampled(ProbeId probe, const Moment& moment, std::optional<Word> pc, bool is_kernel,
               std::optional<Word> period, Batch& batch) const;

 private:
  Catalogue* catalogue_;
  const Signature* signature_;
  std::optional<RowWriter> writer_;
  Column kernel_pc_;
  Column user_pc_;
  Column period_;
};

}  // namespace dtq
