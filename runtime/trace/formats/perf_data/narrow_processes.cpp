#include "runtime/trace/formats/perf_data/narrow_processes.h"

namespace dtq::perf {

void NarrowProcesses::executed(std::int32_t pid, Time time, bool is_narrow) {
  has_any_ |= is_narrow;
  if (has_any_) {
    changes_[pid][time] = {is_narrow};
  }
}

void NarrowProcesses::forked(std::int32_t parent, std::int32_t child, Time time) {
  if (has_any_ && parent != child && time != 0) {
    changes_[child][time] = {.parent = parent};
  }
}

bool NarrowProcesses::includes(std::int32_t pid, Time time) const {
  for (auto process = changes_.find(pid); process != changes_.end();) {
    const auto next = process->second.upper_bound(time);
    if (next == process->second.begin()) {
      break;
    }
    const auto& [since, change] = *std::prev(next);
    if (change.parent == 0) {
      return change.is_narrow;
    }
    time = since - 1;
    process = changes_.find(change.parent);
  }
  return false;
}

}  // namespace dtq::perf
