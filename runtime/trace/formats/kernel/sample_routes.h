// Takes the samples of perf's clocks and counters to profile:::, cpc::: and vminfo:::.
#pragma once

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/trace/formats/kernel/event_store.h"
#include "runtime/trace/formats/kernel/frames.h"
#include "runtime/trace/providers/cpc_provider.h"
#include "runtime/trace/providers/fault_provider.h"
#include "runtime/trace/providers/profile_provider.h"

namespace dtq::kernel {

class SampleRoutes {
 public:
  // Adds the probes that the kinds which have occurred allow.
  SampleRoutes(Catalogue& catalogue, const std::deque<Kind>& kinds, const Signature& context);

  bool tells_faults() const { return faults_kind_ != nullptr; }
  void start(ProbeFilter& filter);

  // Sets arg0 and arg1 of the sample's event:::, as they are in profile:::.
  void set_program_counters(const EventStore::Stored& sample, Batch& batch) const;
  void fire(const EventStore::Stored& sample, const Moment& moment, Batch& batch) const;

 private:
  bool tells_fault_ends() const { return tells_faults() && minor_faults_kind_ != nullptr; }
  void offer_counter(const Kind& kind);
  void offer_faults(const Kind& kind);
  void fire_faults(const EventStore::Stored& sample, const Moment& moment, Batch& batch) const;

  std::vector<const Kind*> clocks_;
  std::vector<std::pair<const Kind*, ProbeId>> counters_;
  const Kind* faults_kind_ = nullptr;
  const Kind* minor_faults_kind_ = nullptr;
  const Kind* major_faults_kind_ = nullptr;
  std::optional<ProfileProvider> profile_;
  CpcProvider cpc_;
  FaultProvider faults_;
  Column kernel_pc_;
  Column user_pc_;
};

// A field of a sample, if it has it.
std::optional<Word> measure_of(const EventStore::Stored& sample, std::string_view name);

}  // namespace dtq::kernel
