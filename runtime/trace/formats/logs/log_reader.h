#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/reader.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::logs {

// The part of a log's reader that knows its syntax.
class RecordReader {
 public:
  RecordReader(Input& input, records::FieldTable& table, TraceReport& report)
      : input_(input), table_(table), report_(report) {
    table.begin_record();  // an earlier reader's has gone with it
  }
  virtual ~RecordReader() = default;

  // Makes the next record the table's, and reports whatever it skips on the way.
  virtual ReadStatus next() = 0;
  virtual records::Place place() const = 0;
  // Whether another of its kind could take over at the start of a line.
  virtual bool goes_by_lines() const { return true; }
  // A guess at the part of some whole lines that is whole records. It runs on any thread.
  virtual std::string_view whole_records(std::string_view lines) const { return lines; }
  // From here on, the input has nothing but such parts.
  void expect_whole_records() { has_whole_records_ = true; }
  // Whether it has consumed lines of a record that it has yet to give.
  virtual bool is_within_record() const { return false; }
  // Whether next() would give that record if a pipe stayed silent.
  virtual bool may_end_with_silence() const { return false; }

 protected:
  void report_loss(Loss kind, std::string_view cause) {
    report_.add_loss(kind, input_.name(), place().text(), cause);
  }

  void report_long_line();

  Input& input_;
  records::FieldTable& table_;
  TraceReport& report_;
  bool has_whole_records_ = false;
};

// A log is read more than once, and on several threads, each time by a new reader.
// The factory outlasts its readers.
using ReaderFactory = std::function<std::unique_ptr<RecordReader>(
    Input& input, records::FieldTable& table, TraceReport& report)>;

struct LogNames {
  // For TraceInfo.
  std::string_view format;
  // Of the events whose records give none.
  std::string_view event = "row";
};

// A program's own log, in which each record fires one event:::NAME.
std::unique_ptr<Reader> open_log(Input input, const ReaderFactory& make_reader, LogNames names,
                                 const ReadOptions& options, const SourceContext& context);

}  // namespace dtq::logs
