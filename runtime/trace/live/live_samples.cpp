#include "runtime/trace/live/live_samples.h"

#include <fmt/core.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/abi/options.h"
#include "runtime/base/error.h"
#include "runtime/base/glob.h"
#include "runtime/trace/live/perf/perf_events.h"

namespace dtq::live {
namespace {

// As in DTrace, nothing fires more often than 5,000 times a second.
constexpr Time shortest_period = 200'000;

Signature without_memory(Signature signature) {
  signature.has_memory = false;
  return signature;
}

}  // namespace

LiveSamples::LiveSamples(Catalogue& catalogue, Signature context, const Abilities& abilities)
    : catalogue_(&catalogue),
      signature_(catalogue.add_signature(without_memory(std::move(context)))),
      is_possible_(!abilities.lacks_perf_events),
      sees_kernel_(abilities.has_bpf()),
      counters_(catalogue, *signature_),
      faults_(catalogue, *signature_) {
  if (is_possible_) {
    offer_faults();
  }
}

void LiveSamples::discover(const ProbeName& pattern) {
  if (!is_possible_) {
    return;
  }
  // Where a description names no rate or counter, it gets a usual one, so that `-l` shows them.
  const std::string profile = is_literal(pattern.name) ? pattern.name : "profile-997";
  if (profile.starts_with("profile-") && pattern_matches(pattern, {"profile", "", "", profile})) {
    offer_profile(profile);
  }
  if (pattern.provider == "cpc" && is_literal(pattern.name)) {
    offer_counter(pattern.name);
    return;
  }
  if (pattern.provider == "cpc") {
    offer_counters(pattern.name);
  }
}

// Those that the machine lacks are passed over, unless it lacks them all.
void LiveSamples::offer_counters(const std::string& pattern) {
  std::vector<std::string> lacking;
  bool has_any = false;
  for (const CounterEvent& event : counter_events()) {
    const std::string name =
        fmt::format("{}-{}-{}", event.name, sees_kernel_ ? "all" : "user", usual_period(event));
    if (!glob_matches(pattern, name)) {
      continue;
    }
    if (const auto obstacle = PerfEvents::obstacle(event.type, event.config, sees_kernel_)) {
      lacking.push_back(fmt::format("`{}` needs {}", event.name, *obstacle));
    } else {
      offer_counter(name);
      has_any = true;
    }
  }
  if (!has_any && !lacking.empty()) {
    throw Error(lacking.front());
  }
}

void LiveSamples::offer_profile(const std::string& name) {
  const std::optional<Time> period = parse_interval(name.substr(name.find('-') + 1));
  if (!period) {
    throw Error("this is no rate; write profile-997, or an interval such as profile-10ms");
  }
  if (*period < shortest_period) {
    throw Error("the highest rate is 5000 Hz");
  }
  add({catalogue_->add({{"profile", "", "", name}, signature_}),
       {name, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, *period}});
}

void LiveSamples::offer_counter(const std::string& name) {
  const CounterSpec spec = CounterSpec::parse(name);
  if (const std::optional<std::string> obstacle =
          PerfEvents::obstacle(spec.type, spec.config, spec.in_kernel_mode)) {
    throw Error(fmt::format("`{}` needs {}", name, *obstacle));
  }
  add({counters_.offer(name),
       {name, spec.type, spec.config, spec.period, spec.in_user_mode, spec.in_kernel_mode}});
}

void LiveSamples::offer_faults() {
  using Kind = FaultProvider::Kind;
  constexpr auto counters = std::to_array<std::pair<Kind, std::uint64_t>>({
      {Kind::any, PERF_COUNT_SW_PAGE_FAULTS},
      {Kind::major, PERF_COUNT_SW_PAGE_FAULTS_MAJ},
      {Kind::done, PERF_COUNT_SW_PAGE_FAULTS_MIN},
      {Kind::done, PERF_COUNT_SW_PAGE_FAULTS_MAJ},
  });
  for (const auto& [kind, config] : counters) {
    const ProbeId probe = faults_.offer(kind);
    offers_.push_back(
        {probe, {(*catalogue_)[probe].name.name, PERF_TYPE_SOFTWARE, config, 1}, kind});
  }
}

void LiveSamples::add(Offer offer) {
  if (std::ranges::count(offers_, offer.probe, &Offer::probe) == 0) {
    offers_.push_back(std::move(offer));
  }
}

void LiveSamples::start(ProbeFilter& filter, const Captures& captures, Request& request) {
  counters_.start(filter);
  faults_.start(filter);
  std::erase_if(offers_, [&](const Offer& offer) { return !filter[offer.probe].is_enabled; });
  for (const Offer& offer : offers_) {
    const Capture capture = captures.wish_for({&offer.probe, 1}).value_or(Capture());
    request.samplers.push_back(offer.sampler);
    request.samplers.back().capture = {capture.kernel_stack, capture.user_stack};
  }
}

// profile-N has the arguments of a counter.
void LiveSamples::fire(const Event& event, const Moment& moment, Batch& batch) {
  const Offer& offer = offers_[event.header.number];
  if (offer.fault) {
    faults_.faulted(*offer.fault, moment, event.word(2), batch);
  } else {
    counters_.sampled(offer.probe, moment, event.word(0), event.word(1) != 0,
                      static_cast<Word>(offer.sampler.period), batch);
  }
}

}  // namespace dtq::live
