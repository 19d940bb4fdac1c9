#include "runtime/trace/providers/statistics_provider.h"

#include <array>
#include <string>

namespace dtq {
namespace {

struct Statistic {
  const char* probe;
  // The field that holds the amount, if that is not 1.
  const char* amount = nullptr;
};

struct Counted {
  TracepointName tracepoint;
  std::array<Statistic, 2> statistics;
};

constexpr auto counted = std::to_array<Counted>({
    {{"vminfo", "vmscan", "mm_vmscan_lru_shrink_inactive"},
     {{{"scan", "nr_scanned"}, {"dfree", "nr_reclaimed"}}}},
    {{"vminfo", "vmscan", "mm_vmscan_kswapd_wake"}, {{{"pgrrun"}}}},
    {{"sysinfo", "ipi", "ipi_send_cpu"}, {{{"xcalls"}}}},
    {{"sysinfo", "ipi", "ipi_send_cpumask"}, {{{"xcalls"}}}},
    {{"sysinfo", "ipi", "ipi_raise"}, {{{"xcalls"}}}},
    {{"sysinfo", "module", "module_load"}, {{{"modload"}}}},
    {{"sysinfo", "module", "module_free"}, {{{"modunload"}}}},
});

constexpr std::array fault_tracepoints = {"page_fault_user", "page_fault_kernel"};

}  // namespace

std::vector<TracepointName> StatisticsProvider::candidates() {
  std::vector<TracepointName> names;
  names.reserve(counted.size() + fault_tracepoints.size());
  for (const Counted& entry : counted) {
    names.push_back(entry.tracepoint);
  }
  for (const char* name : fault_tracepoints) {
    names.push_back({"vminfo", "exceptions", name});
  }
  return names;
}

StatisticsProvider::StatisticsProvider(Catalogue& catalogue, TracepointChoice& choice,
                                       const SystemFacts& facts, const Signature& context) {
  for (const auto& [name, statistics] : counted) {
    const TracepointFormat* format = choice.find(name.group, name.name);
    // ARM has ipi_raise, and since Linux 6.4 tells the same calls by the other two as well.
    if (format == nullptr ||
        (name.name == "ipi_raise" && choice.find("ipi", "ipi_send_cpu") != nullptr)) {
      continue;
    }
    std::vector<Counter> counters;
    std::vector<ProbeId> probes;
    for (const auto& [probe, amount] : statistics) {
      if (probe != nullptr && (amount == nullptr || format->has_integers({amount}))) {
        probes.push_back(catalogue.add({{std::string(name.provider), "vmlinux", "", probe},
                                        catalogue.add_signature(context)}));
        counters.push_back({probes.back(), amount != nullptr ? format->find(amount) : nullptr});
      }
    }
    const auto handler = [this, counters](std::string_view payload, const Moment& moment,
                                          Batch& batch) {
      for (const Counter& counter : counters) {
        count(counter, payload, moment, batch);
      }
    };
    choice.take({format, handler, probes});
  }
  if (!facts.faults) {
    choose_faults(catalogue, choice, context);
  }
}

void StatisticsProvider::choose_faults(Catalogue& catalogue, TracepointChoice& choice,
                                       const Signature& context) {
  for (const char* name : fault_tracepoints) {
    const TracepointFormat* format = choice.find("exceptions", name, {"address"});
    if (format == nullptr) {
      continue;
    }
    if (!faults_) {
      faults_.emplace(catalogue, context);
    }
    const auto handler = [this, address = format->find("address")](
                             std::string_view payload, const Moment& moment, Batch& batch) {
      faults_->faulted(FaultProvider::Kind::any, moment, address->integer(payload), batch);
    };
    choice.take({format, handler, {faults_->offer(FaultProvider::Kind::any)}});
  }
}

void StatisticsProvider::start(ProbeFilter& filter) {
  writer_.emplace(filter);
  amount_ = filter.plan().argument_column(0);
  total_ = filter.plan().argument_column(1);
  if (faults_) {
    faults_->start(filter);
  }
}

void StatisticsProvider::count(const Counter& counter, std::string_view payload,
                               const Moment& moment, Batch& batch) const {
  const Word amount = counter.amount != nullptr ? *counter.amount->integer(payload) : 1;
  if (amount != 0 && writer_->fire(counter.probe, moment, batch)) {
    batch.set(amount_, amount);
    batch.set_missing(total_);  // in DTrace, the kernel address of the statistic
  }
}

}  // namespace dtq
