// Takes the events of tasks, signals, switches and code to the tracker and to the symbolizer.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/task_probes.h"
#include "runtime/trace/providers/task_tracepoints.h"
#include "runtime/trace/providers/task_tracker.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq {

class TaskEvents {
 public:
  TaskEvents(const Contents& contents, TaskTracker& tracker, const TaskTracepoints& tracepoints,
             symbols::Symbolizer& symbolizer);

  // These come before the event's thread is looked for. They say whether that was all.
  bool fire_without_thread(const Event& event, Time time);
  void fire(const Event& event, const Moment& moment);

  // Whether the process runs a 32-bit program on a 64-bit kernel, as far as mappings show.
  bool is_narrow(std::int32_t pid) const { return !narrow_.empty() && narrow_.contains(pid); }

  // As wait() gives it, once the target's last thread has ended.
  std::optional<int> target_status() const { return target_status_; }

 private:
  void map(const Event& event, Time time);
  void fork(const Event& event, const Moment& moment);
  void begin_program(std::int32_t pid, Time time);
  void execute(const Event& event, const Moment& moment);
  void exit(const Event& event, const Moment& moment);
  Subject subject_at(const Event& event, std::size_t word, bool has_priority);

  const Contents* contents_;
  TaskTracker* tracker_;
  const TaskTracepoints* tracepoints_;
  symbols::Symbolizer* symbolizer_;
  boost::unordered_flat_set<std::int32_t> narrow_;
  // The processes whose new program's mappings may have come before the end of its exec.
  boost::unordered_flat_set<std::int32_t> executing_;
  std::optional<int> target_status_;
};

}  // namespace dtq
