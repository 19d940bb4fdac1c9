// A way of watching running processes.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/trace/live/command.h"
#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/model/notice.h"

namespace dtq::live {

// A process and its descendants, or with no pid the whole system.
struct Target {
  std::optional<std::int32_t> pid = {};
  // Set if dtq starts the process. Its first event is the entry of its execve.
  Command* command = nullptr;
};

// For a run that goes on after its target has ended.
inline Notice descendants_notice(std::int32_t pid) {
  return Notice::remark(
      "descendants-run-on",
      "process {} has ended, but some of its descendants run on; Ctrl-C ends the run", pid);
}

// The destructor detaches. It leaves a process that dtq did not start running as it was. What is
// left of a command and its descendants gets SIGTERM, and a second later SIGKILL.
class Backend {
 public:
  virtual ~Backend() = default;

  // Attaches, and tells of each thread that is there with task_found. The request and the queue
  // outlive the back end. Throws Error, naming the privilege or the kernel feature that it lacks.
  virtual void attach(const Request& request, EventQueue& queue) = 0;

  // Lets the target's command go, if there is one. Called once, after BEGIN.
  virtual void release_command() = 0;

  // Moves what has happened into the queue, without waiting. No event that comes later is earlier
  // than the time that it returns, which keeps up with the clock on an idle system. It also tells
  // the queue of what has been lost so far.
  virtual Time drain() = 0;

  // After the last drain(): adds what it still holds to the queue.
  virtual void finish() {}

  // A descriptor that is readable when drain() should be called early, or -1.
  virtual int doorbell() const { return -1; }

  // Whether every traced thread has ended. One more drain() then gives the last events.
  virtual bool has_ended() const = 0;
};

}  // namespace dtq::live
