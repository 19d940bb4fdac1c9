// proc::: and sched:::, and what else follows from the lives of tasks.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <optional>

#include "runtime/trace/live/abilities.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/captures.h"
#include "runtime/trace/providers/snapshot_provider.h"
#include "runtime/trace/providers/task_tracker.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::live {

class LiveTasks {
 public:
  LiveTasks(SnapshotProvider& snapshots, TaskTracker& tracker, symbols::Symbolizer& symbolizer,
            const Abilities& abilities, const Target& target);

  void start(ProbeFilter& filter, const Captures& captures, Request& request);

  Moment moment_of(const Event& event, Batch& batch) {
    const EventHeader& header = event.header;
    return tracker_->moment(
        header.time, {header.pid, header.tid},
        header.cpu == unknown_cpu ? std::nullopt : std::optional<std::int32_t>(header.cpu), batch);
  }

  // Any event about a task, a signal, the scheduler or a mapping.
  void fire(const Event& event, Batch& batch);

  // As wait() gives it, once the target's last thread has ended.
  std::optional<int> target_status() const { return target_status_; }
  std::size_t process_count() const { return processes_.size(); }

 private:
  struct Process {
    int threads = 0;
    // Whether the new program's mappings may have come already.
    bool has_begun_exec = false;
  };

  void found(const Event& event, Batch& batch);
  void forked(const Event& event, Batch& batch);
  void renamed(const Event& event, Batch& batch);
  void executed(const Event& event, Batch& batch);
  void exited(const Event& event, Batch& batch);
  void switched_out(const Event& event, Batch& batch);
  void enqueued(const Event& event, Batch& batch);
  // The thread whose pid and tid, and perhaps priority, begin at that word.
  Subject subject_at(const Event& event, std::size_t word, bool has_priority);

  SnapshotProvider* snapshots_;
  TaskTracker* tracker_;
  symbols::Symbolizer* symbolizer_;
  Target target_;
  bool follows_code_ = false;
  boost::unordered_flat_map<std::int32_t, Process> processes_;
  std::optional<int> target_status_;
};

}  // namespace dtq::live
