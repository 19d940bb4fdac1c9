// Follows the kernel's tasks through a trace, and fires proc::: and sched::: for what they do.
//
// It does not care what form a fact came in. A trace may tell one fact in several forms; the source
// chooses one of them, so that each fact arrives here once.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/trace/providers/proc_provider.h"
#include "runtime/trace/providers/sched_provider.h"

namespace dtq {

// What a trace tells about its tasks. It decides which probes exist.
struct TaskFacts {
  bool forks = false;
  bool names = false;
  bool exec_paths = false;
  bool execs = false;
  bool exec_failures = false;
  bool exits = false;
  bool signals_sent = false;
  bool signals_handled = false;
  bool switches_out = false;
  bool switches_in = false;
  bool wakeups = false;
  // Whether it covers all that ran on its CPUs. Otherwise it follows chosen tasks, and loses sight
  // of each a little before its end.
  bool is_system_wide = false;
};

// The kernel gives this for the pid and tid of a task that is past its exit. We also use it for the
// process of a thread that the trace has only mentioned.
inline constexpr std::int32_t unknown_id = -1;

struct TaskId {
  std::int32_t pid = unknown_id;
  std::int32_t tid = unknown_id;
};

class TaskTracker {
 public:
  enum class Departure : std::uint8_t { preempted, asleep, dead };

  TaskTracker(Catalogue& catalogue, StringPool& strings, const Signature& context);

  void offer(const TaskFacts& facts);
  void start(ProbeFilter& filter);
  // Each moment from here on has these.
  void set_circumstances(Circumstances* circumstances) { circumstances_ = circumstances; }

  // The moment of an event in that task. A task that is new here is named ":TID", as by perf. The
  // moment is good for one of the calls below.
  Moment moment(Time time, TaskId id, std::optional<std::int32_t> cpu, Batch& batch) {
    const Thread* thread = threads_.find(id.tid);
    if (thread == nullptr || thread->pid != id.pid) [[unlikely]] {
      thread = &meet(time, id, cpu, batch);
    }
    return {time, *thread, cpu, circumstances_};
  }

  // The thread with that tid, under `name` if the trace has not named it otherwise.
  Subject subject(std::int32_t tid, std::optional<std::string_view> name = {});

  // For a task that was there before the trace began. `parent` is a pid.
  void found(const Moment& moment, std::int32_t parent);
  void named(const Moment& moment, std::string_view name);
  // Names the task unless it has a name.
  void mentioned(const Moment& moment, std::string_view name);

  void forked(const Moment& parent, TaskId child, Batch& batch);
  // The task is past the point at which an exec can fail, and still has its old name.
  void exec_began(const Moment& moment, std::optional<std::string_view> path, Batch& batch);
  // The task has its new name. `path` is for a trace that has not told exec_began().
  void exec_ended(const Moment& moment, std::optional<std::string_view> path, Batch& batch);
  // A thread that calls execve takes over the tid of its process's first thread, which has exited.
  void claim_first_tid(std::int32_t pid, Time time, Batch& batch);
  void exec_failed(const Moment& moment, int error, Batch& batch);
  // `reason` is CLD_EXITED, CLD_KILLED or CLD_DUMPED.
  void exited(const Moment& moment, Batch& batch, std::optional<int> reason = {});

  void signal_sent(const Moment& moment, const Subject& receiver, int signal, Batch& batch);
  void signal_handled(const Moment& moment, int signal, Batch& batch);

  void switched_out(const Moment& moment, Departure departure, std::optional<std::int32_t> priority,
                    const std::optional<Subject>& next, Batch& batch);
  void switched_in(const Moment& moment, std::optional<std::int32_t> priority, Batch& batch);
  void woke(const Moment& waker, const Subject& sleeper, Batch& batch);
  void enqueued(const Moment& moment, const Subject& subject, std::optional<std::int32_t> cpu,
                Batch& batch);
  // As far as the switches told so far show.
  bool is_running(std::int32_t tid);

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

  Thread& meet(Time time, TaskId id, std::optional<std::int32_t> cpu, Batch& batch);
  Thread& add(TaskId id, Time time, Batch& batch);
  State& state(const Thread& thread);
  bool leave_process(const Thread& thread);
  void forget_variables(const Thread& thread, Time time, Batch& batch);
  void forget_oldest_exit(Time time, Batch& batch);

  StringPool* strings_;
  ProcProvider proc_;
  SchedProvider sched_;
  TaskFacts facts_;
  bool keeps_cpu_clocks_ = false;
  Circumstances* circumstances_ = nullptr;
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
