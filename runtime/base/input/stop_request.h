#pragma once

#include <atomic>
#include <chrono>
#include <optional>

#include "runtime/base/file_descriptor.h"

namespace dtq {

// How Ctrl-C reaches a run: whoever is waiting wakes up, and reading ends as at the end of input.
class StopRequest {
 public:
  StopRequest();

  // Safe in a signal handler and from another thread.
  void raise();
  bool is_raised() const { return is_raised_.load(std::memory_order_relaxed); }

  // Waits until `fd` can be read without blocking, and says whether it can. Gives up when a stop
  // is requested or the time has passed. With an `fd` of -1 it only sleeps.
  bool wait_for(int fd, std::optional<std::chrono::nanoseconds> limit) const;

 private:
  std::atomic<bool> is_raised_ = false;
  FileDescriptor event_;
};

}  // namespace dtq
