#include <fmt/core.h>

#include <algorithm>

#include "driver/session/silent_probes.h"
#include "runtime/trace/model/coverage.h"

namespace dtq {
namespace {

// Nothing if the trace has no such probe.
std::optional<std::uint64_t> occurrences(Trace& trace, const char* name) {
  const std::optional<ProbeId> probe = trace.catalogue().find({"proc", "vmlinux", "", name});
  return probe ? std::optional(trace.filter()[*probe].occurrences) : std::nullopt;
}

bool lacks_children(Trace& trace) {
  const TraceInfo& info = trace.info();
  return (info.format.starts_with("strace") || info.recorded_from.starts_with("strace")) &&
         occurrences(trace, "lwp-create") > 0U && occurrences(trace, "lwp-start") == 0U;
}

// Only -Z lets these compile. A recording has a tracer unless it is a whole copy of another trace.
void add_unrecorded(Trace& trace, std::vector<Doubt>& gaps) {
  if (trace.info().recorded_from.empty() || !trace.info().tracer) {
    return;
  }
  for (const Enabling& enabling : trace.filter().plan().enablings) {
    const std::string gap = fmt::format("`{}` was not recorded", enabling.pattern.text());
    if (!enabling.is_library && enabling.matches_in(trace.catalogue()).empty() &&
        !trace.source().discover(enabling.pattern) &&
        std::ranges::count(gaps, gap, &Doubt::text) == 0) {
      gaps.push_back({Doubt::Kind::damaged_input, gap});
    }
  }
}

}  // namespace

std::vector<Doubt> find_gaps(Trace& trace) {
  using enum Doubt::Kind;
  std::vector<Doubt> gaps;
  for (const Notice& notice : trace.report().notices()) {
    if (hides_events(notice.bearing, trace.catalogue(), trace.filter())) {
      gaps.push_back({notice.bearing == Bearing::gap_in_switches ? lost_events : damaged_input,
                      describe(notice), notice.code == "late-fraction"});
    }
  }
  if (lacks_children(trace)) {
    gaps.push_back(
        {damaged_input,
         "the log shows processes or threads being made, and none of them running; record with "
         "`strace -f`"});
  }
  add_unrecorded(trace, gaps);
  return gaps;
}

}  // namespace dtq
