// Waits for traced threads to stop, tells what they did, and lets them go on. It lives in one
// thread, and when that thread ends, even by SIGKILL, the kernel detaches them all.
#pragma once

#include <atomic>
#include <map>

#include "runtime/base/threads/job_count.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/ptrace/call_watcher.h"

namespace dtq::live {

// What another thread may ask of the tracer, which looks whenever its wait ends.
struct Orders {
  std::atomic<bool> post_horizon = false;
  // To every traced process.
  std::atomic<int> send_signal = 0;
  std::atomic<bool> quit = false;
};

class Tracer {
 public:
  // Attaches. Throws Error.
  Tracer(const Target& target, const CallPlan& plan, bool has_filter, Mailbox& mailbox);

  // Returns once no thread is left, or on the order to quit.
  void run(Orders& orders);

 private:
  // What waitid(2) tells.
  struct Change {
    std::int32_t tid;
    bool is_end;
    // For an end as wait() gives it, and for a stop the signal, with ptrace's event above it.
    int status;
    Time seen;
  };

  std::optional<Change> wait_for_any();
  std::optional<Change> wait(std::optional<std::int32_t> tid, int flags);
  void sweep();
  void post_horizon();
  void signal_all(int signal) const;

  Tracee& adopt(const TaskId& id);
  void hold_stranger(const Change& change);
  void settle_strangers();

  void handle(const Change& change);
  void on_stop(Tracee& tracee, const Change& change);
  void on_end(Tracee& tracee, int status);
  void on_trap(Tracee& tracee, bool is_group_stop);
  void on_signal(Tracee& tracee, int signal);
  void on_fork(Tracee& parent, std::int32_t tid);
  void take_over_tid(std::int32_t tid);
  void on_exec(Tracee& tracee);
  void on_exit(Tracee& tracee);
  void refresh(Tracee& tracee);

  const CallPlan* plan_;
  Mailbox* mailbox_;
  bool steps_all_;
  Tracees tracees_;
  EventWriter writer_;
  CallWatcher calls_;
  // Threads that have stopped before their parents told of them. They wait until that happens.
  std::map<std::int32_t, Change> strangers_;
  std::size_t changes_since_sweep_ = 0;
  bool has_spare_cpu_ = job_count(0) > 1;
  int stops_until_vigil_ = 0;
  bool is_anyone_left_ = true;
};

}  // namespace dtq::live
