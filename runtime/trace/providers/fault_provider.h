#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "runtime/trace/providers/provider.h"

namespace dtq {

// vminfo:::as_fault, maj_fault and as_fault_done — page faults. The kernel counts a fault when it
// begins, and as minor or major when it has been resolved.
class FaultProvider {
 public:
  enum class Kind : std::uint8_t {
    any,    // as_fault, from PERF_COUNT_SW_PAGE_FAULTS
    major,  // maj_fault, from PERF_COUNT_SW_PAGE_FAULTS_MAJ
    done,   // as_fault_done, from that and PERF_COUNT_SW_PAGE_FAULTS_MIN
  };

  // With `has_addresses`, the probes have args->address.
  FaultProvider(Catalogue& catalogue, Signature context, bool has_addresses = true);

  // May be called again for the same kind.
  ProbeId offer(Kind kind);
  void start(ProbeFilter& filter);

  // The kind must have been offered. `count` is how many faults a sample stands for.
  void faulted(Kind kind, const Moment& moment, std::optional<Word> address, Batch& batch,
               std::optional<Word> count = 1) const;

 private:
  Catalogue* catalogue_;
  const Signature* signature_;
  std::array<ProbeId, 3> probes_ = {};
  std::optional<RowWriter> writer_;
  Column count_;
  Column total_;
  Column address_;
};

}  // namespace dtq
