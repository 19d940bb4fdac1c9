#include "runtime/trace/formats/strace/log_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/base/input/blocks_ahead.h"
#include "runtime/trace/formats/strace/frames.h"
#include "runtime/trace/formats/strace/log_parser.h"
#include "runtime/trace/formats/strace/prefix_resolver.h"

namespace dtq::strace {
namespace {

// Turns one log's stamps into times on a clock that does not start again at midnight.
class LogClock {
 public:
  // `day_start` is the time of the midnight before the first line.
  explicit LogClock(Time day_start) : day_start_(day_start), previous_(day_start) {}

  Time advance(const Leader& leader) {
    return leader.layout.stamp == Stamp::none ? 0 : previous_ = time_of(leader);
  }

 private:
  Time time_of(const Leader& leader) {
    const bool is_first = !std::exchange(has_begun_, true);
    if (leader.layout.stamp == Stamp::since_previous_line) {
      return later_by(previous_, leader.stamp);
    }
    Time time = later_by(day_start_, leader.stamp);
    if (leader.layout.stamp == Stamp::time_of_day && !is_first) {
      // Lines can be a little out of order, so a small step back is no new day, and a line from
      // just before midnight can follow one from just after.
      constexpr Time max_disorder = one_day / 12;
      if (later_by(time, max_disorder) < previous_) {
        day_start_ = later_by(day_start_, one_day);
        time = later_by(time, one_day);
      } else if (day_start_ != 0 && time > later_by(previous_, one_day - max_disorder)) {
        day_start_ -= one_day;
        time -= one_day;
      }
    }
    if (leader.since_previous_line != 0 && !is_first) {
      // Both are lower bounds of the true time, which is within the stamp's second.
      return std::clamp(later_by(previous_, leader.since_previous_line), time,
                        later_by(time, one_second - 1));
    }
    return time;
  }

  Time day_start_;
  Time previous_;
  bool has_begun_ = false;
};

// The lines of a block that are a known call, or its resumed part, whatever has come before them.
// That is nearly all. They are kept small, since they pass from one processor's cache to another's.
// Any other line, and one that lies in two blocks, is left to LogParser, so threads cannot change
// an answer or a message.
class PlainCalls {
 public:
  // Runs on any thread.
  void decode(const TextBlock& block, Layout layout, const CallIndex& calls) {
    layout_ = layout;
    offset_ = block.offset();
    lines_.clear();
    next_ = 0;
    const std::string_view text = block.text();
    Record record;
    for (std::size_t end = text.find('\n'); end != npos;) {
      const std::size_t start = end + 1;
      end = text.find('\n', start);
      std::string_view line = text.substr(start, end - start);
      take_suffix(line, "\r");
      // An unfinished call has none.
      record.remark = {};
      if (end == npos || line.size() > std::numeric_limits<std::uint16_t>::max() ||
          parse_record(line, record) != Match::whole || !record.is_call() ||
          record.leader.layout != layout) {
        continue;
      }
      record.call = calls.find(record.name);
      if (record.call == nullptr || is_cut_by_own_data(record, line)) {
        continue;
      }
      const auto part = [&](std::string_view piece) {
        return Part{static_cast<std::uint16_t>(piece.empty() ? 0 : piece.data() - line.data()),
                    static_cast<std::uint16_t>(piece.size())};
      };
      lines_.push_back({.call = record.call,
                        .stamp = record.leader.stamp,
                        .since_previous_line = record.leader.since_previous_line,
                        .duration = record.duration.value_or(0),
                        .result = record.result,
                        .tid = record.leader.tid,
                        .start = static_cast<std::uint32_t>(start),
                        .length = static_cast<std::uint32_t>(end + 1 - start),
                        .thread_name = part(record.leader.thread_name),
                        .arguments = part(record.arguments),
                        .error = part(record.error),
                        .remark = part(record.remark),
                        .kind = record.kind,
                        .ending = record.ending,
                        .has_last_argument = record.has_last_argument,
                        .has_duration = record.duration.has_value()});
    }
  }

  // If the window begins with one of these lines, sets what parse_record() would, but for the name,
  // and the call. Gives the line's length with its end, or else 0.
  std::size_t load(const Input& input, Record& record) {
    while (next_ < lines_.size() && offset_ + lines_[next_].start < input.offset()) {
      ++next_;
    }
    if (next_ == lines_.size() || offset_ + lines_[next_].start != input.offset()) [[unlikely]] {
      return 0;
    }
    const Packed& packed = lines_[next_++];
    const char* text = input.window().data();
    record.kind = packed.kind;
    record.leader.layout = layout_;
    record.leader.tid = packed.tid;
    record.leader.thread_name = packed.thread_name.in(text);
    record.leader.stamp = packed.stamp;
    record.leader.since_previous_line = packed.since_previous_line;
    record.arguments = packed.arguments.in(text);
    record.ending = packed.ending;
    record.has_last_argument = packed.has_last_argument;
    record.result = packed.result;
    record.error = packed.error.in(text);
    record.remark = packed.remark.in(text);
    record.duration = packed.has_duration ? std::optional(packed.duration) : std::nullopt;
    record.call = packed.call;
    return packed.length;
  }

 private:
  // Of a line.
  struct Part {
    std::uint16_t start;
    std::uint16_t size;

    std::string_view in(const char* line) const { return {line + start, size}; }
  };

  struct Packed {
    const Call* call;
    Time stamp;
    Time since_previous_line;
    Time duration;
    Word result;
    std::int32_t tid;
    // In the block.
    std::uint32_t start;
    std::uint32_t length;
    Part thread_name;
    Part arguments;
    Part error;
    Part remark;
    RecordKind kind;
    Ending ending;
    bool has_last_argument;
    bool has_duration;
  };

  Layout layout_;
  std::uint64_t offset_ = 0;
  std::vector<Packed> lines_;
  // The first that the window has not yet passed.
  std::size_t next_ = 0;
};

class LogFile final : public RecordStream {
 public:
  LogFile(Input input, const LogStart& start, CallTable& calls, TraceReport& report)
      : input_(std::move(input)),
        lines_(input_),
        parser_(input_.name(), start.layout, calls, report),
        resolver_(start.first_id),
        clock_(start.day_start),
        report_(&report),
        layout_(start.layout),
        calls_(&calls) {}

  ReadStatus next(Record& record) override {
    return ahead_ && take_plain(record) && complete(record) ? ReadStatus::ready
                                                            : parse_next(record);
  }

  const Input* pipe() const override { return input_.is_stream() ? &input_ : nullptr; }

  void share_work(std::size_t jobs) override {
    // The reader's own share of the work keeps it from using more.
    constexpr std::size_t max_jobs = 6;
    ahead_.emplace(
        input_, std::min(jobs, max_jobs),
        [layout = layout_, known = calls_->index()](const TextBlock& block, PlainCalls& lines) {
          lines.decode(block, layout, known);
        });
  }

 private:
  // Takes the next line, if it has been decoded already.
  [[gnu::always_inline]] bool take_plain(Record& record) {
    PlainCalls* lines = ahead_->current();
    const std::size_t length = lines != nullptr ? lines->load(input_, record) : 0;
    if (length == 0) {
      return false;
    }
    input_.consume(length);
    line_.number = input_.count_lines(1);
    parser_.take_plain(line_.number, record);
    return true;
  }

  // Gives the record its thread and time. False for a message, which goes no further.
  bool complete(Record& record) {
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

  [[gnu::noinline, gnu::flatten]] ReadStatus parse_next(Record& record) {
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

  void finish() {
    parser_.finish(input_.was_stopped());
    if (input_.damage()) {
      report_->add_loss(Loss::input_truncated, input_.name(), fmt::format("line {}", line_.number),
                        *input_.damage(), 0);
    }
  }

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
  std::optional<BlocksAhead<PlainCalls>> ahead_;
};

}  // namespace

std::unique_ptr<RecordStream> read_log_file(Input input, const LogStart& start, CallTable& calls,
                                            TraceReport& report) {
  return std::make_unique<LogFile>(std::move(input), start, calls, report);
}

}  // namespace dtq::strace
