#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "runtime/base/input/stop_request.h"

namespace dtq::check {

// Stops a run that is still going on when its time is up.
class Deadline {
 public:
  Deadline(StopRequest& run, std::chrono::nanoseconds limit)
      : timer_([this, &run, limit] {
          cancellation_.wait_for(-1, limit);
          if (!cancellation_.is_raised() && !run.is_raised()) {
            has_struck_ = true;
            run.raise();
          }
        }) {}
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline() { cancellation_.raise(); }

  bool has_struck() const { return has_struck_; }

 private:
  StopRequest cancellation_;
  std::atomic<bool> has_struck_ = false;
  std::jthread timer_;
};

}  // namespace dtq::check
