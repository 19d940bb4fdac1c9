#pragma once

#include <optional>
#include <vector>

#include "runtime/trace/providers/fault_provider.h"
#include "runtime/trace/providers/tracepoint_choice.h"

namespace dtq {

// Those probes of vminfo::: and sysinfo::: that have tracepoints of their own. As in DTrace, arg0
// is the amount by which the statistic grows.
class StatisticsProvider {
 public:
  static std::vector<TracepointName> candidates();

  StatisticsProvider(Catalogue& catalogue, TracepointChoice& choice, const SystemFacts& facts,
                     const Signature& context);
  StatisticsProvider(const StatisticsProvider&) = delete;
  StatisticsProvider& operator=(const StatisticsProvider&) = delete;

  void start(ProbeFilter& filter);

 private:
  struct Counter {
    ProbeId probe;
    // Null if each event counts as 1.
    const PayloadField* amount;
  };

  void choose_faults(Catalogue& catalogue, TracepointChoice& choice, const Signature& context);
  void count(const Counter& counter, std::string_view payload, const Moment& moment,
             Batch& batch) const;

  std::optional<FaultProvider> faults_;
  std::optional<RowWriter> writer_;
  Column amount_;
  Column total_;
};

}  // namespace dtq
