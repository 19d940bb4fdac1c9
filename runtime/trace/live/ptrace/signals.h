// What becomes of a signal, worked out from /proc.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/trace/live/ptrace/call_plan.h"
#include "runtime/trace/live/ptrace/tracee.h"

namespace dtq::live {

// What the kernel would do with a signal if the thread were not traced.
enum class Fate : std::uint8_t {
  // It would be dropped when it is sent. A traced thread is woken for it all the same.
  dropped,
  // It would kill or continue the process when it is sent, and never be delivered.
  immediate,
  delivered,
};

Fate fate_of(const TaskStatus& status, int signal);

// Whether there are signals for the thread to take, and all would have been dropped.
bool has_only_dropped_signals(const TaskStatus& status);

struct Sending {
  int signal = 0;
  std::vector<TaskId> receivers = {};
};

// For a thread that is entering a call of the kill family. Its return would be too late to tell: by
// then the receiver may have taken the signal, and the sender may be dead.
Sending predict_sending(const Tracee& sender, Role role, const Tracees& tracees);

}  // namespace dtq::live
