#include "runtime/trace/live/abilities.h"

#include <fmt/core.h>
#include <linux/perf_event.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/perf/perf_events.h"

namespace dtq::live {
namespace {

bool is_any(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) != 0;
}

}  // namespace

Abilities Abilities::find(const std::string& backend) {
  Abilities abilities = {bpf_obstacle(),
                         PerfEvents::obstacle(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, false)};
  if (backend == "bpf" && abilities.lacks_bpf) {
    throw Error(fmt::format("the BPF back end needs {}", *abilities.lacks_bpf));
  }
  if (backend == "ptrace") {
    abilities.lacks_bpf =
        abilities.lacks_bpf.value_or("the BPF back end, which -x backend rules out");
  }
  return abilities;
}

std::string Abilities::advice(std::string_view missing) const {
  if (missing == "sched" && lacks_bpf) {
    return fmt::format("wakeup, enqueue and dequeue need {}{}", *lacks_bpf,
                       lacks_perf_events ? "; the others need " + *lacks_perf_events : "");
  }
  if (lacks_perf_events && is_any(missing, {"profile", "cpc", "vminfo", "vtimestamp"})) {
    return fmt::format("that needs {}", *lacks_perf_events);
  }
  if (missing == "app") {
    return "its probes are those of a command (-c) or a process (-p); one that is only in a "
           "library "
           "that is loaded later needs -Z";
  }
  if (missing == "ustack" || (missing == "stack" && has_bpf())) {
    return "an `app` probe has no stacks, but with root its USDT form does: PROVIDER$target:::NAME";
  }
  if (missing == "memory") {
    return "a sample comes with stacks, but with no other memory";
  }
  if (missing.find(':') != std::string_view::npos) {
    return "";
  }
  const bool is_of_process =
      missing.find_last_of("0123456789*") == missing.size() - 1 && !missing.empty();
  if (is_of_process && has_bpf()) {
    return missing.starts_with("pid")
               ? "a function needs a symbol in a file that the process has loaded, and its probes "
                 "are `entry` and `return`"
           : missing.ends_with('*')
               ? "no file that the processes have loaded has such a USDT marker"
               : "no file that the process has loaded has such a USDT marker; for its children "
                 "too, end the provider with `*` in place of the id";
  }
  if (is_any(missing, {"event", "sdt"}) && has_bpf()) {
    return "the kernel has no such tracepoint";
  }
  if (!lacks_bpf || is_any(missing, {"", "syscall", "proc", "profile", "cpc", "span"})) {
    return "";
  }
  const bool is_privileged = is_any(missing, {"stack", "event", "sdt", "io", "tcp", "fbt", "intr",
                                              "lockstat", "vminfo", "sysinfo"}) ||
                             is_of_process;
  return is_privileged ? fmt::format("that needs {}", *lacks_bpf) : "";
}

}  // namespace dtq::live
