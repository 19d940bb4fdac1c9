#include "runtime/trace/providers/statistics_provider.h"

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/known_tracepoints.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq {
namespace {

struct Statistic {
  const char* tracepoint;
  const char* probe;
  // The field that holds the amount, if that is not 1.
  const char* amount = nullptr;
};

constexpr auto statistics = std::to_array<Statistic>({
    {"mm_vmscan_lru_shrink_inactive", "scan", "nr_scanned"},
    {"mm_vmscan_lru_shrink_inactive", "dfree", "nr_reclaimed"},
    {"mm_vmscan_kswapd_wake", "pgrrun"},
    {"ipi_send_cpu", "xcalls"},
    {"ipi_send_cpumask", "xcalls"},
    {"ipi_raise", "xcalls"},
    {"module_load", "modload"},
    {"module_free", "modunload"},
});

void choose_counts(TracepointChoice& choice, RowWriter& rows, const TracepointFormat& format,
                   std::string_view provider) {
  std::vector<ProbeId> probes;
  std::vector<const PayloadField*> amounts;
  for (const auto& [tracepoint, probe, amount] : statistics) {
    if (format.name == tracepoint && (amount == nullptr || format.has_integers({amount}))) {
      probes.push_back(rows.offer({std::string(provider), "vmlinux", "", probe}));
      amounts.push_back(amount != nullptr ? format.find(amount) : nullptr);
    }
  }
  const auto handler = [&rows, probes, amounts](std::string_view payload, const Moment& moment) {
    for (std::size_t i = 0; i < probes.size(); ++i) {
      const Word amount = amounts[i] != nullptr ? amounts[i]->number(payload) : 1;
      if (amount != 0 && rows.fire(probes[i], moment)) {
        rows.set_argument(0, amount);
        rows.set_argument(1, std::nullopt);  // in DTrace, the kernel address of the statistic
      }
    }
  };
  if (!probes.empty()) {
    choice.take({&format, handler, probes});
  }
}

}  // namespace

void choose_statistics(TracepointChoice& choice, RowWriter& rows, SampleProvider& samples) {
  for (const auto& [provider, group, name] : known_tracepoints()) {
    const TracepointFormat* format = choice.find(group, name);
    // ARM has ipi_raise, and since Linux 6.4 tells the same calls by the other two as well.
    if (format == nullptr ||
        (name == "ipi_raise" && choice.find("ipi", "ipi_send_cpu") != nullptr)) {
      continue;
    }
    choose_counts(choice, rows, *format, provider);
    if (group == "exceptions" && !samples.tells_faults() && format->has_integers({"address"})) {
      const ProbeId probe = samples.offer_fault(PageFault::any, true);
      const auto handler = [&samples, probe, address = format->find("address")](
                               std::string_view payload, const Moment& moment) {
        samples.fire_fault(probe, moment, address->integer(payload), 1);
      };
      choice.take({format, handler, {probe}});
    }
  }
}

}  // namespace dtq
