#pragma once

#include "runtime/base/input/stop_request.h"

namespace dtq {

// While it exists, Ctrl-C or SIGTERM ends the run in good order. A second one ends it at once.
class StopOnSignal {
 public:
  explicit StopOnSignal(StopRequest& stop);
  StopOnSignal(const StopOnSignal&) = delete;
  StopOnSignal& operator=(const StopOnSignal&) = delete;
  ~StopOnSignal();
};

// A closed pipe and a file size limit then show as errors of write(). Unlike ignoring the signals,
// this does not carry over to the commands that dtq runs.
void survive_failed_writes();

}  // namespace dtq
