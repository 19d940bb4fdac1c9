#include "driver/check/gaps.h"

#include <fmt/core.h>

#include <algorithm>

namespace dtq::check {
namespace {

bool times_calls(const CapturePlan& plan) {
  return plan.reads_timestamp && std::ranges::any_of(plan.enablings, [](const Enabling& enabling) {
           return !enabling.is_library && enabling.pattern.name != "entry" &&
                  enabling.pattern.provider == "syscall";
         });
}

bool names_exit_calls(const Trace& trace, const CapturePlan& plan) {
  const std::optional<ProbeId> probe =
      trace.catalogue().find({"syscall", "vmlinux", "exit_group", "entry"});
  return probe && std::ranges::any_of(plan.enablings, [&](const Enabling& enabling) {
           return !enabling.is_library && enabling.matches(trace.catalogue()[*probe]);
         });
}

// Notices are known by their words, since that is all that a recording keeps of them.
bool tells_of_gap(std::string_view notice, Trace& trace) {
  const CapturePlan& plan = trace.filter().plan();
  const auto says = [&](std::string_view words) { return notice.find(words) != notice.npos; };
  return says("was not recorded with every probe") ||
         says("ended before all of its input had been read") ||
         says("ends while its command is still running") ||
         (says("has an exit but no exit_group") && names_exit_calls(trace, plan)) ||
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

// Only -Z lets these compile. A recording has a tracer unless it is a whole copy of another trace.
void add_unrecorded(Trace& trace, std::vector<std::string>& gaps) {
  if (trace.info().recorded_from.empty() || !trace.info().tracer) {
    return;
  }
  for (const Enabling& enabling : trace.filter().plan().enablings) {
    const std::string gap = fmt::format("`{}` was not recorded", enabling.pattern.text());
    if (!enabling.is_library && enabling.matches_in(trace.catalogue()).empty() &&
        !trace.source().discover(enabling.pattern) && std::ranges::count(gaps, gap) == 0) {
      gaps.push_back(gap);
    }
  }
}

}  // namespace

std::vector<std::string> find_gaps(Trace& trace) {
  std::vector<std::string> gaps;
  for (const std::string& notice : trace.report().notices()) {
    if (tells_of_gap(notice, trace)) {
      gaps.push_back(notice);
    }
  }
  if (lacks_children(trace)) {
    gaps.emplace_back(
        "the log shows processes or threads being made, and none of them running; record with "
        "`strace -f`");
  }
  add_unrecorded(trace, gaps);
  return gaps;
}

std::string find_recorded_failure(const Trace& trace) {
  for (const std::string& notice : trace.report().notices()) {
    if (notice.starts_with("the command exited with status ") ||
        notice.starts_with("the command was killed by ")) {
      return notice;
    }
  }
  return "";
}

}  // namespace dtq::check
