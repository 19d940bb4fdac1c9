// Adds samplers to a live trace as descriptions ask for them: profile-N, cpc:::, and vminfo's page
// faults.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/trace/live/abilities.h"
#include "runtime/trace/live/captures.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/counters.h"
#include "runtime/trace/providers/sample_provider.h"

namespace dtq::live {

class LiveSamples {
 public:
  LiveSamples(Contents& contents, SampleProvider& provider, const Abilities& abilities);

  // Throws Error for a rate or a counter that cannot be had.
  void discover(const ProbeName& pattern);

  void start(const Captures& captures, Request& request) const;

 private:
  void offer_profile(const std::string& name);
  void offer_counter(const std::string& name);
  void offer_counters(const std::string& pattern);
  // Gives the number of its type.
  std::uint32_t add(const std::string& name, const CounterSpec& spec);

  Contents* contents_;
  SampleProvider* provider_;
  bool is_possible_;
  bool sees_kernel_;
  std::vector<Sampler> samplers_;
};

}  // namespace dtq::live
