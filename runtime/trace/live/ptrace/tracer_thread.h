// The thread that a Tracer lives in.
#pragma once

#include <csignal>
#include <thread>

#include "runtime/trace/live/ptrace/tracer.h"

namespace dtq::live {

class TracerThread {
 public:
  // Returns once the tracer has attached. Throws Error.
  TracerThread(const Target& target, const CallPlan& plan, bool has_filter, Mailbox& mailbox);
  TracerThread(const TracerThread&) = delete;
  TracerThread& operator=(const TracerThread&) = delete;
  // As Backend's.
  ~TracerThread();

  // For a horizon_marker. The tracer may miss this until it is asked again.
  void ask_for_horizon();

 private:
  void wake();
  bool wait_for_end(std::chrono::milliseconds limit);

  bool is_of_command_;
  Mailbox* mailbox_;
  Orders orders_;
  std::thread thread_;
};

}  // namespace dtq::live
