// Follows the kernel's tasks through a trace, and fires proc::: and sched::: for what they do.
//
// It does not care what form a fact came in. Where a trace tells one fact in several forms, one of
// them is chosen, so that each fact arrives here once.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/abi/frame.h"
#include "runtime/abi/string_pool.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/thread_table.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/task_probes.h"

namespace dtq {

class TaskTracker {
 public:
  explicit TaskTracker(RowWriter& rows)
      : rows_(&rows), strings_(&rows.source().strings), probes_(rows) {}

  // Adds the probes that the facts allow. It is called again when they change, and at the start.
  void set_facts(const TaskFacts& facts);
  const TaskFacts& facts() const { return facts_; }
  TaskProbes& probes() { return probes_; }
  std::uint32_t reserve_slot() { return threads_.reserve_slot(); }

  // The moment of an event in that task. A task that is new here is named ":TID", as by perf. The
  // moment is good for one of the calls below.
  [[gnu::always_inline]] Moment moment(Time time, TaskId id, std::int32_t cpu) {
    const Thread* thread = threads_.find(id.tid);
    if (thread == nullptr || (thread->pid != id.pid && id.pid != unknown_id)) [[unlikely]] {
      thread = &meet(time, id, cpu);
    }
    return {time, *thread, cpu};
  }

  // The thread with that tid, under `name` if the trace has not named it otherwise.
  Subject subject(std::int32_t tid, std::optional<std::string_view> name = {});

  // For a task that was there before the trace began. `parent` is a pid.
  void found(const Moment& moment, std::int32_t parent);
  void named(const Moment& moment, std::string_view name);
  // Names the task unless it has a name.
  void mentioned(const Moment& moment, std::string_view name);
  void forked(const Moment& parent, TaskId child, bool is_sibling = false, bool is_known = false);
  void started(const Moment& moment);

  // The task has its new name. `path` is for a trace that has not told of the exec's start.
  void exec_ended(const Moment& moment, std::optional<std::string_view> path = {});
  // A thread that calls execve takes over the tid of its process's first thread, which has exited.
  void claim_first_tid(std::int32_t pid, Time time);
  // The same, where the first thread's exit has not been told.
  void superseded(const Moment& first, std::int32_t successor);

  // `reason` is CLD_EXITED, CLD_KILLED or CLD_DUMPED. Says whether the process has ended too.
  bool exited(const Moment& moment, std::optional<int> reason = {});
  std::size_t process_count() const { return processes_.size(); }

  void switched_out(const Moment& moment, Departure departure, std::optional<std::int32_t> priority,
                    const std::optional<Subject>& next);
  void switched_in(const Moment& moment, std::optional<std::int32_t> priority);
  // A task may be woken before it has left its CPU, and then never does.
  void enqueued_unless_running(const Moment& moment, const Subject& subject,
                               std::optional<Word> cpu);

 private:
  struct State {
    StringId previous_name = empty_string;
    bool is_named = false;
    bool is_running = false;
    // Counts from 1 in order of exit; 0 while the task lives.
    std::uint64_t exit_serial = 0;
  };

  struct Exit {
    std::int32_t tid;
    std::uint64_t serial;
  };

  bool is_idle(std::int32_t tid) const { return tid == 0 && !facts_.is_tracer_log; }
  Thread& meet(Time time, TaskId id, std::int32_t cpu);
  Thread& add(TaskId id, Time time);
  State& state(const Thread& thread);
  TaskArguments waiting(const Moment& moment, std::optional<std::int32_t> priority);
  bool leave_process(const Thread& thread);
  void forget_variables(const Thread& thread, Time time);
  void remember_exit(const Thread& thread, Time time);

  RowWriter* rows_;
  StringPool* strings_;
  TaskProbes probes_;
  TaskFacts facts_;
  bool keeps_cpu_clocks_ = false;
  ThreadTable threads_;
  // By slot.
  std::vector<State> states_;
  // The living threads of each process.
  boost::unordered_flat_map<std::int32_t, boost::unordered_flat_set<std::int32_t>> processes_;
  // A task runs on for a while after its exit, so the latest to exit stay in the table.
  std::deque<Exit> exits_;
  std::uint64_t exit_count_ = 0;
};

}  // namespace dtq
