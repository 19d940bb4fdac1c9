#include "runtime/trace/providers/system_tracepoints.h"

#include <algorithm>

#include "runtime/trace/providers/interrupt_provider.h"
#include "runtime/trace/providers/io_provider.h"
#include "runtime/trace/providers/lockstat_provider.h"
#include "runtime/trace/providers/statistics_provider.h"

namespace dtq {

struct SystemTracepoints::Providers {
  Providers(Catalogue& catalogue, TracepointChoice& choice, const SystemFacts& facts,
            const Signature& context)
      : io(catalogue, choice, facts, context),
        statistics(catalogue, choice, facts, context),
        interrupts(catalogue, choice, facts, context),
        locks(catalogue, choice, context) {}

  IoProvider io;
  StatisticsProvider statistics;
  InterruptProvider interrupts;
  LockstatProvider locks;
};

std::vector<TracepointName> SystemTracepoints::candidates() {
  std::vector<TracepointName> names = StatisticsProvider::candidates();
  const auto add = [&](const auto& more) { std::ranges::copy(more, std::back_inserter(names)); };
  add(IoProvider::candidates);
  add(InterruptProvider::candidates());
  add(LockstatProvider::candidates);
  return names;
}

SystemTracepoints::SystemTracepoints(Catalogue& catalogue, Formats formats,
                                     const SystemFacts& facts, const Signature& context)
    : choice_(formats),
      providers_(std::make_unique<Providers>(catalogue, choice_, facts, context)) {}

SystemTracepoints::~SystemTracepoints() = default;

bool SystemTracepoints::may_yet_offer(const ProbeName& pattern) const {
  return providers_->interrupts.may_yet_offer(pattern);
}

std::size_t SystemTracepoints::unfinished_io() const {
  return providers_->io.unfinished();
}

void SystemTracepoints::start(ProbeFilter& filter) {
  const auto is_enabled = [&](ProbeId probe) { return filter[probe].is_enabled; };
  for (Tracepoint& tracepoint : choice_.chosen()) {
    tracepoint.is_needed = std::ranges::any_of(tracepoint.probes, is_enabled) ||
                           std::ranges::any_of(tracepoint.informs, is_enabled);
  }
  providers_->io.start(filter);
  providers_->statistics.start(filter);
  providers_->interrupts.start(filter);
  providers_->locks.start(filter);
}

const SystemTracepoints::Tracepoint* SystemTracepoints::find(const TracepointFormat& format) const {
  const auto found = std::ranges::find(chosen(), &format, &Tracepoint::format);
  return found == chosen().end() ? nullptr : &*found;
}

}  // namespace dtq
