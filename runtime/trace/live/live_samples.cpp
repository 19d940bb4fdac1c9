#include "runtime/trace/live/live_samples.h"

#include <fmt/format.h>
#include <linux/perf_event.h>

#include <optional>

#include "runtime/abi/options.h"
#include "runtime/base/error.h"
#include "runtime/base/glob.h"
#include "runtime/base/word.h"
#include "runtime/trace/live/perf/perf_events.h"

namespace dtq::live {
namespace {

// As in DTrace, nothing fires more often than 5,000 times a second.
constexpr Time shortest_period = 200'000;

}  // namespace

LiveSamples::LiveSamples(Contents& contents, SampleProvider& provider, const Abilities& abilities)
    : contents_(&contents),
      provider_(&provider),
      is_possible_(!abilities.lacks_perf_events),
      sees_kernel_(abilities.has_bpf()) {
  const auto offer = [&](PageFault fault, const char* name, std::uint64_t config) {
    if (is_possible_) {
      provider.add_fault(add(name, {PERF_TYPE_SOFTWARE, config, true, true, 1}), fault);
    }
  };
  offer(PageFault::any, "as_fault", PERF_COUNT_SW_PAGE_FAULTS);
  offer(PageFault::major, "maj_fault", PERF_COUNT_SW_PAGE_FAULTS_MAJ);
  offer(PageFault::done, "as_fault_done", PERF_COUNT_SW_PAGE_FAULTS_MIN);
  offer(PageFault::done, "as_fault_done", PERF_COUNT_SW_PAGE_FAULTS_MAJ);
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
  } else if (pattern.provider == "cpc") {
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
  provider_->add_profile(
      add(name, {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, true, true, *period}), name);
}

void LiveSamples::offer_counter(const std::string& name) {
  const CounterSpec spec = CounterSpec::parse(name);
  if (const std::optional<std::string> obstacle =
          PerfEvents::obstacle(spec.type, spec.config, spec.in_kernel_mode)) {
    throw Error(fmt::format("`{}` needs {}", name, *obstacle));
  }
  provider_->add_counter(add(name, spec), name, spec);
}

std::uint32_t LiveSamples::add(const std::string& name, const CounterSpec& spec) {
  for (const Sampler& sampler : samplers_) {
    if (sampler.name == name && sampler.config == spec.config) {
      return sampler.number;
    }
  }
  samplers_.push_back({name, spec.type, spec.config, spec.period, spec.in_user_mode,
                       spec.in_kernel_mode, static_cast<std::uint32_t>(contents_->types.size())});
  contents_->types.push_back({.role = EventType::Role::sample,
                              .measures = {{"addr", measure_addr}},
                              .fires_event = false,
                              .counter = spec});
  return samplers_.back().number;
}

void LiveSamples::start(const Captures& captures, Request& request) const {
  for (const Sampler& sampler : samplers_) {
    if (const Wish wish = captures.wish_for(provider_->probes_of(sampler.number))) {
      request.samplers.emplace_back(sampler).capture = {wish->kernel_stack, wish->user_stack};
    }
  }
}

}  // namespace dtq::live
