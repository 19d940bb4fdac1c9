#include "runtime/trace/formats/strace/log_file.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/trace/formats/strace/frames.h"

namespace dtq::strace {

LogFile::LogFile(Input input, const Start& start, CallTable& calls, TraceReport& report)
    : input_(std::move(input)),
      lines_(input_),
      parser_(input_.name(), start.layout, calls, report),
      resolver_(start.first_id),
      clock_(start.day_start),
      report_(&report),
      layout_(start.layout),
      calls_(&calls) {}

void LogFile::share_work(std::size_t jobs) {
  known_calls_ = std::make_unique<const CallIndex>(calls_->index());
  ahead_.emplace(input_, jobs,
                 [this](PlainCalls& lines) { lines.prepare(layout_, *known_calls_); });
}

// Takes the next line, if it has been decoded already.
[[gnu::always_inline]] inline bool LogFile::take_plain(Record& record) {
  const auto found = ahead_->find();
  if (!found || !found.decoded->load(found.index, input_.window().data(), record)) {
    return false;
  }
  line_.number = lines_.skip_known(found.length);
  parser_.take_plain(line_.number, record);
  return true;
}

// Gives the record its thread and time. False for a message, which goes no further.
inline bool LogFile::complete(Record& record) {
  if (layout_.has_pid_column) {
    record.tid = record.leader.tid;
  } else {
    resolver_.resolve(record);
  }
  if (record.is_message()) {
    return false;
  }
  time_ = record.time = clock_.advance(record.leader);
  return true;
}

ReadStatus LogFile::next(Record& record) {
  return ahead_ && take_plain(record) && complete(record) ? ReadStatus::ready : parse_next(record);
}

ReadStatus LogFile::parse_next(Record& record) {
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
    if (!is_cut_by_stop && parser_.parse(line_, record) && complete(record)) {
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
