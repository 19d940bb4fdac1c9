// Each of these raises the calling thread's priority while it exists, as far as that is allowed.
// The commands of system() do not inherit it.
#pragma once

#include <sched.h>
#include <sys/resource.h>

namespace dtq::live::bpf {

// To keep up with the threads whose events it reads.
class RaisedPriority {
 public:
  RaisedPriority() : former_(getpriority(PRIO_PROCESS, 0)) {
    const sched_param none = {};
    if (sched_getscheduler(0) == SCHED_OTHER) {
      sched_setscheduler(0, SCHED_OTHER | SCHED_RESET_ON_FORK, &none);
      setpriority(PRIO_PROCESS, 0, former_ - 10);
    }
  }
  RaisedPriority(const RaisedPriority&) = delete;
  RaisedPriority& operator=(const RaisedPriority&) = delete;
  ~RaisedPriority() { setpriority(PRIO_PROCESS, 0, former_); }

 private:
  int former_;
};

// To go before a thread that spins on the same CPU until this one is done.
class RealTimePriority {
 public:
  RealTimePriority() : policy_(sched_getscheduler(0)) {
    const sched_param lowest = {.sched_priority = 1};
    sched_getparam(0, &parameters_);
    sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &lowest);
  }
  RealTimePriority(const RealTimePriority&) = delete;
  RealTimePriority& operator=(const RealTimePriority&) = delete;
  ~RealTimePriority() { sched_setscheduler(0, policy_, &parameters_); }

 private:
  int policy_;
  sched_param parameters_ = {};
};

}  // namespace dtq::live::bpf
