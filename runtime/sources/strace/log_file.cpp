#include "runtime/sources/strace/log_file.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/sources/strace/frames.h"

namespace dtq::strace {

LogFile::LogFile(Input input, const Start& start, CallTable& calls, TraceReport& report)
    : input_(std::move(input)),
      lines_(input_),
      parser_(input_.name(), start.layout, calls, report),
      resolver_(start.first_id),
      clock_(start.day_start),
      report_(&report),
      has_pid_column_(start.layout.has_pid_column) {}

ReadStatus LogFile::next(Record& record) {
  while (true) {
    const ReadStatus status = lines_.next(line_);
    if (status != ReadStatus::ready) [[unlikely]] {
      if (status == ReadStatus::ended) {
        finish();
      }
      return status;
    }
    const bool is_cut_by_stop = !line_.is_terminated && input_.was_stopped();
    if (is_frame(line_.text) && line_.is_terminated && !parser_.is_in_record()) [[unlikely]] {
      record.kind = RecordKind::frame;
      record.remark = line_.text;
      record.time = time_;
      return ReadStatus::ready;
    }
    if (is_cut_by_stop || !parser_.parse(line_, record)) {
      continue;
    }
    if (has_pid_column_) {
      record.tid = record.leader.tid;
    } else {
      resolver_.resolve(record);
    }
    if (!record.is_message()) {
      record.time = clock_.advance(record.leader);
      time_ = record.time;
      return ReadStatus::ready;
    }
  }
}

void LogFile::finish() {
  parser_.finish(input_.was_stopped());
  if (input_.damage()) {
    report_->add_loss(Loss::input_truncated, input_.name(), fmt::format("line {}", line_.number),
                      *input_.damage(), 0);
  }
}

}  // namespace dtq::strace
