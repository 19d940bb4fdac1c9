#include "runtime/trace/model/coverage.h"

#include <algorithm>

namespace dtq {
namespace {

bool times_calls(const CapturePlan& plan) {
  return plan.reads_timestamp && std::ranges::any_of(plan.enablings, [](const Enabling& enabling) {
           return !enabling.is_library && enabling.pattern.name != "entry" &&
                  enabling.pattern.provider == "syscall";
         });
}

// A call that occurs was not filtered out, and neither were its kin under the same description.
// One that takes in exit_group stands for all calls.
bool may_name_filtered_call(const Enabling& enabling, const Catalogue& catalogue,
                            ProbeFilter& filter) {
  std::vector<ProbeId> calls = enabling.matches_in(catalogue);
  std::erase_if(calls, [&](ProbeId probe) { return catalogue[probe].name.provider != "syscall"; });
  const auto occurs = [&](ProbeId probe) { return filter[probe].occurrences > 0; };
  const auto is_exit = [&](ProbeId probe) {
    return catalogue[probe].name.function == "exit_group";
  };
  return !enabling.is_library && !calls.empty() &&
         (std::ranges::none_of(calls, occurs) || std::ranges::any_of(calls, is_exit));
}

}  // namespace

bool hides_events(Bearing bearing, const Catalogue& catalogue, ProbeFilter& filter) {
  if (bearing == Bearing::gap_in_calls) {
    return std::ranges::any_of(filter.plan().enablings, [&](const Enabling& enabling) {
      return may_name_filtered_call(enabling, catalogue, filter);
    });
  }
  if (bearing == Bearing::gap_in_switches) {
    const auto is_of_switches = [&](ProbeId probe) {
      const std::string& provider = catalogue[probe].name.provider;
      return provider == "sched" || provider == "sysinfo";
    };
    return filter.plan().reads_cpu_time ||
           std::ranges::any_of(filter.plan().enablings, [&](const Enabling& enabling) {
             return !enabling.is_library &&
                    std::ranges::any_of(enabling.matches_in(catalogue), is_of_switches);
           });
  }
  return bearing == Bearing::gap ||
         (bearing == Bearing::gap_in_call_times && times_calls(filter.plan()));
}

}  // namespace dtq
