// Finds the thread of each event, and keeps its process and name right, for traces that give only
// a tid, only a CPU, or a name that the task had at some other time.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/abi/frame.h"
#include "runtime/abi/string_pool.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/tracepoint_format.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/task_census.h"
#include "runtime/trace/providers/task_tracker.h"
#include "runtime/trace/providers/tracepoint_choice.h"

namespace dtq {

class TaskFinder {
 public:
  TaskFinder(Contents& contents, TaskTracker& tracker, const StringPool& strings)
      : contents_(&contents), tracker_(&tracker), strings_(&strings) {}

  // Goes by what the trace now has to tell of tasks. Gives what it tells apart from tracepoints.
  TaskFacts refresh(const TracepointChoice& choice);

  // Hears of each event when it has been read, which is long before it fires.
  void survey(const Event& event);

  Moment find(const Event& event, Time time);

  // Whether a thread of an unknown process has been taken for a process of its own.
  bool has_guessed_pid() const { return has_guessed_pid_; }

 private:
  std::span<const Mention> mentions_of(const Event& event) const;
  void learn(bool& fact);
  Moment find_own(const Event& event, Time time, TaskId task);
  Moment meet(Time time, TaskId task, std::int32_t cpu, bool needs_pid);
  void rename(const Moment& moment, std::string_view name);

  Contents* contents_;
  TaskTracker* tracker_;
  const StringPool* strings_;
  TaskCensus census_;
  // By type.
  std::vector<std::vector<Mention>> mentions_;
  // Set if nothing but this tracepoint tells of the names that execs give.
  const TracepointFormat* naming_exec_ = nullptr;
  bool has_better_names_ = false;
  // By CPU.
  boost::unordered_flat_map<std::int32_t, std::int32_t> running_;
  bool has_guessed_pid_ = false;
};

}  // namespace dtq
