#include "runtime/trace/formats/perf_data/counter_samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>

#include "runtime/base/glob.h"

namespace dtq::perf {
namespace {

using Fault = FaultProvider::Kind;

CounterSpec spec_of(const perf_event_attr& attr) {
  // On a hybrid CPU, the high half of a generic event's config is the PMU.
  const bool is_generic = attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_HW_CACHE;
  CounterSpec spec = {attr.type, is_generic ? attr.config & 0xffff'ffff : attr.config,
                      attr.exclude_user == 0, attr.exclude_kernel == 0,
                      attr.freq != 0 ? 0 : attr.sample_period};
  // The kernel turns the frequency of a clock into a fixed period.
  if (attr.freq != 0 && attr.sample_freq != 0 && attr.type == PERF_TYPE_SOFTWARE &&
      attr.config <= PERF_COUNT_SW_TASK_CLOCK) {
    spec.period = 1'000'000'000 / attr.sample_freq;
  }
  return spec;
}

}  // namespace

CounterSamples::CounterSamples(Catalogue& catalogue, const Description& description,
                               const EventTable& table, const Signature& context)
    : catalogue_(&catalogue), table_(&table), cpc_(catalogue, context) {
  for (const Event& event : description.events) {
    Counter& counter = counters_.emplace_back(Counter{spec_of(event.attr)});
    // A member of a group that only its leader samples has no period.
    const std::optional<ProbeId> probe =
        event.attr.sample_period != 0 ? cpc_.offer(counter.spec) : std::nullopt;
    if (probe) {
      counter.probes.push_back({*probe, counter.spec});
    }
  }
  choose_faults(context);
}

CounterSamples::Counter* CounterSamples::find_software(std::uint64_t config) {
  const auto found = std::ranges::find_if(counters_, [&](const Counter& counter) {
    return counter.spec.type == PERF_TYPE_SOFTWARE && counter.spec.config == config &&
           !counter.probes.empty();
  });
  return found == counters_.end() ? nullptr : &*found;
}

void CounterSamples::choose_faults(const Signature& context) {
  Counter* all = find_software(PERF_COUNT_SW_PAGE_FAULTS);
  Counter* minor_faults = find_software(PERF_COUNT_SW_PAGE_FAULTS_MIN);
  Counter* major_faults = find_software(PERF_COUNT_SW_PAGE_FAULTS_MAJ);
  if (all == nullptr && major_faults == nullptr) {
    return;
  }
  const auto has_addresses = [&](const Counter* counter) {
    return counter != nullptr && table_->layout(static_cast<EventIndex>(counter - counters_.data()))
                                     .has(PERF_SAMPLE_ADDR);
  };
  faults_.emplace(*catalogue_, context, has_addresses(all) || has_addresses(major_faults));
  has_faults_ = all != nullptr || minor_faults != nullptr;
  if (has_faults_) {
    fault_probes_.push_back(faults_->offer(Fault::any));
  }
  if (all != nullptr) {
    all->is_fault = true;
  } else if (minor_faults != nullptr) {
    minor_faults->is_fault = true;
    major_faults->is_fault = true;
  }
  if (major_faults != nullptr) {
    major_faults->is_major_fault = true;
    fault_probes_.push_back(faults_->offer(Fault::major));
  }
  // Beginnings and ends pair up only if none is left out.
  const auto is_complete = [](const Counter* counter) {
    return counter != nullptr && counter->spec.period == 1;
  };
  if (is_complete(all) && is_complete(minor_faults) && is_complete(major_faults)) {
    minor_faults->ends_fault = true;
    major_faults->ends_fault = true;
    fault_probes_.push_back(faults_->offer(Fault::done));
  }
}

void CounterSamples::discover(const ProbeName& pattern) {
  if (pattern.provider != "cpc" || pattern.name.empty() || pattern.name.ends_with("-samples") ||
      !is_literal(pattern.name)) {
    return;
  }
  const CounterSpec wanted = CounterSpec::parse(pattern.name);
  const auto is_same_event = [&](const Counter& counter) {
    return !counter.probes.empty() && counter.spec.type == wanted.type &&
           counter.spec.config == wanted.config &&
           ((counter.spec.in_user_mode && wanted.in_user_mode) ||
            (counter.spec.in_kernel_mode && wanted.in_kernel_mode));
  };
  const bool has_exact = std::ranges::count(counters_, wanted, &Counter::spec) != 0;
  for (Counter& counter : counters_) {
    if (is_same_event(counter) && (!has_exact || counter.spec == wanted)) {
      const ProbeId probe = cpc_.offer(pattern.name);
      if (std::ranges::count(counter.probes, probe, &Offered::probe) == 0) {
        counter.probes.push_back({probe, wanted});
      }
    }
  }
}

void CounterSamples::note_difference(const Counter& counter, const Offered& offered,
                                     std::vector<Notice>& notices) const {
  const bool lacks_a_mode = (offered.spec.in_user_mode && !counter.spec.in_user_mode) ||
                            (offered.spec.in_kernel_mode && !counter.spec.in_kernel_mode);
  if (lacks_a_mode || offered.spec.period != counter.spec.period) {
    notices.push_back(Notice::remark(
        "other-counter", "cpc:::{} fires on its samples, which are those of cpc:::{}",
        (*catalogue_)[offered.probe].name.name, (*catalogue_)[counter.probes[0].probe].name.name));
  }
}

std::vector<Notice> CounterSamples::start(ProbeFilter& filter) {
  cpc_.start(filter);
  if (faults_) {
    faults_->start(filter);
  }
  const bool wants_faults =
      std::ranges::any_of(fault_probes_, [&](ProbeId probe) { return filter[probe].is_enabled; });
  std::vector<Notice> notices;
  for (Counter& counter : counters_) {
    counter.is_needed =
        wants_faults && (counter.is_fault || counter.is_major_fault || counter.ends_fault);
    if (counter.is_needed && counter.spec.period != 1) {
      notices.push_back(Notice::remark(
          "faults-sampled",
          "page faults were sampled: vminfo::: fires for some, and arg0 is how many each stands "
          "for; `perf record -c 1` has them all"));
    }
    for (const Offered& offered : counter.probes) {
      if (filter[offered.probe].is_enabled) {
        counter.is_needed = true;
        note_difference(counter, offered, notices);
      }
    }
  }
  return notices;
}

void CounterSamples::fire(const QueuedEvent& queued, std::string_view measures,
                          const Moment& moment, Batch& batch) const {
  const Counter& counter = counters_[queued.event];
  const auto measure = [&](std::uint64_t part, std::size_t offset) {
    return table_->layout(queued.event).has(part) ? std::optional(load<Word>(measures, offset))
                                                  : std::nullopt;
  };
  std::optional<Word> count = measure(PERF_SAMPLE_PERIOD, offsetof(Measures, period));
  if (!count && counter.spec.period != 0) {
    count = static_cast<Word>(counter.spec.period);
  }
  for (const auto& [probe, spec] : counter.probes) {
    if (queued.is_in_user_mode ? spec.in_user_mode : spec.in_kernel_mode) {
      cpc_.sampled(probe, moment, measure(PERF_SAMPLE_IP, offsetof(Measures, ip)),
                   !queued.is_in_user_mode, count, batch);
    }
  }

  const std::optional<Word> address = measure(PERF_SAMPLE_ADDR, offsetof(Measures, addr));
  if (counter.is_fault) {
    faults_->faulted(Fault::any, moment, address, batch, count);
  }
  if (counter.is_major_fault) {
    faults_->faulted(Fault::major, moment, address, batch, count);
  }
  if (counter.ends_fault) {
    faults_->faulted(Fault::done, moment, address, batch, count);
  }
}

}  // namespace dtq::perf
