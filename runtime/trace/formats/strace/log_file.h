#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runtime/base/input/lines_ahead.h"
#include "runtime/trace/formats/strace/log_parser.h"
#include "runtime/trace/formats/strace/plain_calls.h"
#include "runtime/trace/formats/strace/prefix_resolver.h"

namespace dtq::strace {

// The records of one file or pipe.
class LogFile final : public RecordStream {
 public:
  // What is known of the log before it is read.
  struct Start {
    Layout layout;
    // The thread whose lines have no pid, or 0.
    std::int32_t first_id = 0;
    // The time of the midnight before the first line, in a log of times of day.
    Time day_start = 0;
  };

  LogFile(Input input, const Start& start, CallTable& calls, TraceReport& report);
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;

  // Not to be called again once it has said `ended`.
  ReadStatus next(Record& record) override;
  bool would_block() const override { return input_.would_block(); }

  void share_work(std::size_t jobs) override;

 private:
  bool take_plain(Record& record);
  [[gnu::noinline]] ReadStatus parse_next(Record& record);
  bool complete(Record& record);
  void finish();

  Input input_;
  LineReader lines_;
  LogParser parser_;
  PrefixResolver resolver_;
  LogClock clock_;
  TraceReport* report_;
  Layout layout_;
  const CallTable* calls_;
  Line line_;
  // Of the last record.
  Time time_ = 0;
  // The calls that were known when the work was first shared.
  std::unique_ptr<const CallIndex> known_calls_;
  std::optional<LinesAhead<PlainCalls>> ahead_;
};

}  // namespace dtq::strace
