// What a trace says anywhere about each task. An early event may give only a tid, where a later one
// gives the name and the process too.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/providers/task_tracker.h"
#include "runtime/providers/tracepoint_format.h"

namespace dtq::kernel {

// Two fields of a tracepoint that give a task and the name that it has at the time.
struct Mention {
  PayloadField tid;
  PayloadField name;
};

// For sched_switch, the task that leaves and then the one that arrives.
std::vector<Mention> mentions_in(const TracepointFormat& format);

// The first word on each matter stands.
class TaskCensus {
 public:
  void note_process(TaskId task) {
    if (task.pid != unknown_id && task.tid > 0) {
      pids_.try_emplace(task.tid, task.pid);
    }
  }
  void note_name(std::int32_t tid, std::string_view name) { names_.try_emplace(tid, name); }
  void note_running(std::int32_t cpu, std::int32_t tid) { running_.try_emplace(cpu, tid); }

  // These give unknown_id, or an empty name, if the trace does not tell.
  std::int32_t process_of(std::int32_t tid) const;
  std::string_view first_name_of(std::int32_t tid) const;
  std::int32_t first_running_on(std::int32_t cpu) const;

 private:
  boost::unordered_flat_map<std::int32_t, std::int32_t> pids_;
  boost::unordered_flat_map<std::int32_t, std::string> names_;
  boost::unordered_flat_map<std::int32_t, std::int32_t> running_;
};

}  // namespace dtq::kernel
