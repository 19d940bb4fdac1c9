// A way of watching running processes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/trace/live/command.h"
#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/live/resources.h"
#include "runtime/trace/live/target.h"
#include "runtime/trace/model/notice.h"

namespace dtq::live {

// For a run that goes on after its target has ended.
inline Notice descendants_notice(std::int32_t pid) {
  return Notice::remark(
      "descendants-run-on",
      "process {} has ended, but some of its descendants run on; Ctrl-C ends the run", pid);
}

// Making one attaches it, and tells of each thread that is there with task_found. The request and
// the queue outlive it. That may throw Error, naming the privilege or the kernel feature that it
// lacks. A command can be released from then on.
//
// The destructor detaches. It leaves a process that dtq did not start running as it was. What is
// left of a command and its descendants gets SIGTERM, and a second later SIGKILL.
class Backend {
 public:
  virtual ~Backend() = default;

  // Moves what has happened into the queue, without waiting. No event that comes later is earlier
  // than the time that it returns, which keeps up with the clock on an idle system. It also tells
  // the queue of what has been lost so far.
  virtual Time drain() = 0;

  // After the last drain(): adds what it still holds to the queue.
  virtual void finish() {}

  // Whether every traced thread has ended. One more drain() then gives the last events.
  virtual bool has_ended() const = 0;

  // Rings when drain() should be called early.
  Doorbell doorbell;
};

// With privileges: BPF programs filter events in the kernel and copy them into rings.
std::unique_ptr<Backend> attach_bpf(const Target& target, const Request& request,
                                    EventQueue& queue);

// Needs no privilege. The target has a pid: ptrace cannot watch the whole system.
std::unique_ptr<Backend> attach_ptrace(const Target& target, const Request& request,
                                       EventQueue& queue);

// For a run that needs nothing of the kernel, since its events come from the programs themselves.
// It only sees when all has ended, so it works where ptrace is forbidden, or under a debugger, and
// never makes a program wait.
//
// The target has a pid. For a command, dtq's process adopts orphans while this lives, and takes
// each child that it gains in that time for one of them.
std::unique_ptr<Backend> attach_watch(const Target& target, EventQueue& queue);

// Nothing if the BPF back end can run. Otherwise a phrase that follows "needs".
std::optional<std::string> bpf_obstacle();

}  // namespace dtq::live
