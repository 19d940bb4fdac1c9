// Reads the kernel's tracepoints of devices, memory, interrupts and locks into io:::, vminfo:::,
// sysinfo:::, intr::: and lockstat:::.
//
// Those probes of vminfo and sysinfo that count the firings of others, as readch does, are not
// here: see derived_probes.h.
#pragma once

#include <deque>
#include <memory>
#include <string_view>
#include <vector>

#include "runtime/trace/providers/tracepoint_choice.h"

namespace dtq {

class SystemTracepoints {
 public:
  using Formats = TracepointChoice::Formats;
  using Tracepoint = ChosenTracepoint;

  // All that can be of use. No kernel has every one.
  static std::vector<TracepointName> candidates();

  // Adds the probes that the formats allow. The formats must outlive this.
  SystemTracepoints(Catalogue& catalogue, Formats formats, const SystemFacts& facts,
                    const Signature& context);
  ~SystemTracepoints();

  // For Discovery::discover(): an interrupt handler gets its probes when it first runs.
  bool may_yet_offer(const ProbeName& pattern) const;

  // Sets each tracepoint's `is_needed`.
  void start(ProbeFilter& filter);

  // Those that have begun, if io:::done is enabled, and have not ended.
  std::size_t unfinished_io() const;

  const std::deque<Tracepoint>& chosen() const { return choice_.chosen(); }
  // Null if the tracepoint was not chosen.
  const Tracepoint* find(const TracepointFormat& format) const;

  // The payload must be at least the format's fixed size. An event in a task that is not traced
  // comes with a moment whose pid and tid are 0.
  static void fire(const Tracepoint& tracepoint, std::string_view payload, const Moment& moment,
                   Batch& batch) {
    tracepoint.handler(payload, moment, batch);
  }

 private:
  struct Providers;

  TracepointChoice choice_;
  std::unique_ptr<Providers> providers_;
};

}  // namespace dtq
