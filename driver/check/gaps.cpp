#include "driver/check/gaps.h"

#include <algorithm>

namespace dtq::check {
namespace {

bool times_calls(const CapturePlan& plan) {
  return plan.reads_timestamp && std::ranges::any_of(plan.enablings, [](const Enabling& enabling) {
           return !enabling.is_library && enabling.pattern.name != "entry" &&
                  enabling.pattern.provider == "syscall";
         });
}

// Notices are known by their words, since that is all that a recording keeps of them.
bool tells_of_gap(std::string_view notice, const CapturePlan& plan) {
  const auto says = [&](std::string_view words) { return notice.find(words) != notice.npos; };
  return says("was not recorded with every probe") ||
         says("ended before all of its input had been read") ||
         (says("does not say how long calls took") && times_calls(plan));
}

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

}  // namespace

std::vector<std::string> find_gaps(Trace& trace) {
  std::vector<std::string> gaps;
  for (const std::string& notice : trace.report().notices()) {
    if (tells_of_gap(notice, trace.filter().plan())) {
      gaps.push_back(notice);
    }
  }
  if (lacks_children(trace)) {
    gaps.emplace_back(
        "the log shows processes or threads being made, and none of them running; record with "
        "`strace -f`");
  }
  return gaps;
}

}  // namespace dtq::check
