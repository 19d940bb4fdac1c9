#pragma once

#include <string>

#include "driver/session/session.h"

namespace dtq::check {

// A recording that is made in case the check fails. It has no name until it is kept. Each step
// throws Error if it cannot be done.
class ProvisionalRecording {
 public:
  // Only an earlier recording may be at `path`.
  explicit ProvisionalRecording(std::string path);

  // For a live run, gives the origin that records it. For traces, which may come from a pipe,
  // records all that they hold, and gives the origin that reads it back.
  EventOrigin take_in(EventOrigin origin, const StopRequest& stop) const;

  void keep() const;

 private:
  std::string present_path() const;

  std::string path_;
  FileDescriptor file_;
};

}  // namespace dtq::check
