#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>

#include "runtime/trace/model/event.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live {

// A kernel may decline to run BPF programs while certain tasks are current, and counts no miss for
// that. A thread's wakeup and its switch onto a CPU happen in another task, so those can go
// missing. They are found out here, by what comes next.
class SwitchAudit {
 public:
  explicit SwitchAudit(bool expects_wakeups) : expects_wakeups_(expects_wakeups) {}

  // True if the event's thread is running though it was last seen leaving its CPU.
  bool lacks_switch_in(const Event& event);
  void finish(TraceReport& report) const;

 private:
  bool expects_wakeups_;
  std::uint64_t lost_ = 0;
  // The threads that are off their CPU, and whether each has yet to be woken.
  boost::unordered_flat_map<std::int32_t, bool> away_;
};

}  // namespace dtq::live
