// The probes that fire on perf's samples: profile-N, cpc:::, and vminfo's page faults.
#pragma once

#include <optional>
#include <vector>

#include "runtime/trace/live/abilities.h"
#include "runtime/trace/live/captures.h"
#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/providers/cpc_provider.h"
#include "runtime/trace/providers/fault_provider.h"

namespace dtq::live {

class LiveSamples {
 public:
  LiveSamples(Catalogue& catalogue, Signature context, const Abilities& abilities);

  // Throws Error for a rate or a counter that cannot be had.
  void discover(const ProbeName& pattern);
  void start(ProbeFilter& filter, const Captures& captures, Request& request);
  void fire(const Event& event, const Moment& moment, Batch& batch);

 private:
  struct Offer {
    ProbeId probe;
    Sampler sampler;
    std::optional<FaultProvider::Kind> fault = {};
  };

  void offer_profile(const std::string& name);
  void offer_counter(const std::string& name);
  void offer_counters(const std::string& pattern);
  void offer_faults();
  void add(Offer offer);

  Catalogue* catalogue_;
  const Signature* signature_;
  bool is_possible_;
  bool sees_kernel_;
  CpcProvider counters_;
  FaultProvider faults_;
  // Once started, only those that the request has, in its order.
  std::vector<Offer> offers_;
};

}  // namespace dtq::live
