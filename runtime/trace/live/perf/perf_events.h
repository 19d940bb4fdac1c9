// What perf_event_open(2) gives to either back end: samples, mappings and switches.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runtime/trace/live/backend.h"

namespace dtq::live {

class PerfEvents {
 public:
  // Nothing if such an event can be opened on a task of one's own. Otherwise a phrase that follows
  // "needs", and names the privilege, the sysctl or the hardware.
  static std::optional<std::string> obstacle(std::uint32_t type, std::uint64_t config,
                                             bool in_kernel_mode);

  // Gives the request's samplers and mappings. With `with_switches` it also gives switched_out,
  // with a Departure and no capture, and switched_in. With `with_renames` it gives task_renamed. If
  // none of these is wanted it opens nothing. A command is watched from its execve on. The
  // request and the queue outlive it. Throws Error.
  PerfEvents(const Target& target, const Request& request, EventQueue& queue, bool with_switches,
             bool with_renames = false);
  ~PerfEvents();

  // As in Backend.
  Time drain();
  int doorbell() const;

 private:
  class Session;

  std::unique_ptr<Session> session_;
};

}  // namespace dtq::live
