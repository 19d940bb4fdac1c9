// The records of one file or pipe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/base/input/input.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/strace/call_table.h"
#include "runtime/trace/formats/strace/leader.h"
#include "runtime/trace/formats/strace/record.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::strace {

// The records of a log or of a folder of logs, each with its thread and time, and no messages.
class RecordStream {
 public:
  virtual ~RecordStream() = default;
  // Not to be called again once it has said `ended`.
  virtual ReadStatus next(Record& record) = 0;
  // The pipe that next() may wait for.
  virtual const Input* pipe() const { return nullptr; }
  // From here on, lines may be parsed on other threads.
  virtual void share_work(std::size_t /*jobs*/) {}
};

// What is known of a log before it is read.
struct LogStart {
  Layout layout;
  // The thread whose lines have no pid, or 0.
  std::int32_t first_id = 0;
  // The time of the midnight before the first line, in a log of times of day.
  Time day_start = 0;
};

std::unique_ptr<RecordStream> read_log_file(Input input, const LogStart& start, CallTable& calls,
                                            TraceReport& report);

}  // namespace dtq::strace
