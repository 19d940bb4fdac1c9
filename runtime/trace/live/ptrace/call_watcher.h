// Turns the stops at system calls into events.
//
// Tracing interrupts calls that would have gone on: by attaching, and because a traced thread is
// woken even for a signal that it ignores. The kernel then restarts most calls. Neither that return
// nor the new entry is told, and a call that would fail with EINTR is restarted too, where it can.
#pragma once

#include "runtime/trace/live/ptrace/event_writer.h"

namespace dtq::live {

class CallWatcher {
 public:
  CallWatcher(const CallPlan& plan, Tracees& tracees, EventWriter& writer)
      : plan_(&plan), tracees_(&tracees), writer_(&writer) {}

  // Returns the side of the stop on which its events lie.
  Side on_call_stop(Tracee& tracee);

  // At a thread's first stop, for a call that it has just finished. The kernel's tracepoints show
  // such a return too, and so a fork also returns in the child.
  void tell_unseen_return(Tracee& tracee);

  enum class Cause : std::uint8_t { attaching, dropped_signal };
  void hide_interruption(Tracee& tracee, Cause cause);
  // For any other stop on the way out of a call.
  void show_interruption(Tracee& tracee);

  // Whether the thread must stop at its next entry or exit, whatever the filter says.
  static bool must_step(const Tracee& tracee);

 private:
  void on_entry(Tracee& tracee, const Call& call);
  void on_exit(Tracee& tracee, Word result);
  Role role_of(const Call& call) const;
  // Returns whether the call's result bears on its role.
  bool begin_role(Tracee& tracee);
  void end_role(Tracee& tracee, Word result);
  void tell_signals(Tracee& sender, Role role);
  void step_past_own_filter(Tracee& tracee, bool in_all_threads);

  const CallPlan* plan_;
  Tracees* tracees_;
  EventWriter* writer_;
};

}  // namespace dtq::live
