// Finds the thread of each event, and keeps its process and name right, for traces that give only
// a tid, only a CPU, or a name that the task had at some other time.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/trace/formats/kernel/event_store.h"
#include "runtime/trace/providers/task_tracker.h"

namespace dtq::kernel {

class TaskFinder {
 public:
  // What the trace has to tell of tasks by.
  struct Evidence {
    bool has_renames = false;
    bool has_execs = false;
    bool has_switches = false;
    bool is_system_wide = false;
  };

  TaskFinder(TaskTracker& tracker, const TaskCensus& census, const StringPool& strings)
      : tracker_(&tracker), census_(&census), strings_(&strings) {}

  void set_evidence(const Evidence& evidence) { evidence_ = evidence; }

  Moment find(const Event& event, Batch& batch);
  // First learns what the tracepoint's fields say of its own task and of others.
  Moment find(const Event& event, const Kind& kind, std::string_view payload, Batch& batch);

  // Whether a thread of an unknown process has been taken for a process of its own.
  bool has_guessed_pid() const { return has_guessed_pid_; }

 private:
  Moment meet(const Event& event, TaskId task, bool needs_pid, Batch& batch);
  void rename(const Moment& moment, std::string_view name);
  std::int32_t running_on(std::optional<std::int32_t> cpu) const;

  TaskTracker* tracker_;
  const TaskCensus* census_;
  const StringPool* strings_;
  Evidence evidence_;
  boost::unordered_flat_map<std::int32_t, std::int32_t> running_;
  bool has_guessed_pid_ = false;
};

}  // namespace dtq::kernel
