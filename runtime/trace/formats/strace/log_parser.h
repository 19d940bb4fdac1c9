// Finds the records in a log's lines, and accounts for all other text.
//
// strace writes a call in two pieces, on entry and on return. When it shares standard error with
// the program, anything can come between the pieces or before the first:
//
//   write(1, "hello\n", 6hello
//   )                = 6
//   clone(child_stack=NULL, flags=SIGCHLDstrace: Process 12 attached
//   , child_tidptr=0x7f8a05e06a10) = 12
//   Password: read(0, "\n", 1024) = 1
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/base/input/line_reader.h"
#include "runtime/trace/formats/strace/arguments.h"
#include "runtime/trace/formats/strace/record.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::strace {

// Whether a call that seems whole is a write() whose result is really its own data.
inline bool is_cut_by_own_data(const Record& record, std::string_view line) {
  return record.call->role == Role::write && record.kind == RecordKind::call &&
         record.ending != Ending::unfinished && ends_with_own_data(record.arguments, line);
}

class LogParser {
 public:
  // `input` names the log in reports. It must outlive the parser and its records.
  LogParser(const std::string& input, Layout layout, CallTable& calls, TraceReport& report)
      : input_(&input), layout_(layout), calls_(&calls), report_(&report) {}

  // Says whether the line gave a record. All of that is set but its thread and time.
  bool parse(const Line& line, Record& record);

  // Takes the place of parse() for a line that PlainCalls has made a record of.
  void take_plain(std::uint64_t line, Record& record) {
    record.input = input_;
    record.line = line;
    note_call(record);
    if (held_line_ != 0) [[unlikely]] {
      drop_held();
    }
  }

  // Whether a record has begun on an earlier line and not yet ended.
  bool is_in_record() const { return held_line_ != 0; }

  // Reports what is left over. After a stop, a record that is half written is no damage.
  void finish(bool was_stopped);

 private:
  void note_call(const Record& record) {
    has_durations_ |= record.duration.has_value();
    if (record.ending == Ending::unfinished) {
      unfinished_ = {record.line, record.call, record.leader.tid, record.leader.stamp};
    }
  }

  bool parse_irregular(const Line& line, Record& record);
  bool parse_last(const Line& line, Record& record);
  bool accept(std::string_view text, std::uint64_t line, Record& record);
  const Call* admit_call(std::string_view text, const Record& record);
  bool begins_call(Match match, const Record& record) const;
  std::size_t find_record_after_output(std::string_view text, Record& record) const;
  bool hold(std::string_view text, std::uint64_t line, Record& record);
  bool continue_held(const Line& line, Record& record);
  bool is_line_of_held_data(std::string_view text) const;
  bool resume_bare(const Line& line, Record& record) const;
  void drop_held();
  bool is_appendix(std::string_view text);
  void account_for(const Line& line);
  void count_output(std::uint64_t line);
  void report_loss(Loss kind, std::uint64_t line, std::string_view cause);

  const std::string* input_;
  Layout layout_;
  CallTable* calls_;
  TraceReport* report_;

  // The first piece of a record, until the rest comes. Its line is 0 if there is none.
  std::string held_;
  std::uint64_t held_line_ = 0;
  // The latest line that ended in "<unfinished ...>".
  struct {
    std::uint64_t line = 0;
    const Call* call = nullptr;
    std::int32_t tid = 0;
    Time stamp = 0;
  } unfinished_;
  // A last line that is no whole record.
  std::uint64_t cut_line_ = 0;
  bool has_durations_ = false;
  bool is_in_summary_ = false;
  std::uint64_t output_lines_ = 0;
  std::uint64_t first_output_line_ = 0;
  std::uint64_t last_output_line_ = 0;
};

}  // namespace dtq::strace
