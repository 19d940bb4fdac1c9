#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runtime/base/input/patience.h"
#include "runtime/trace/formats/logs/event_names.h"
#include "runtime/trace/formats/logs/layout.h"
#include "runtime/trace/formats/logs/log_threads.h"
#include "runtime/trace/formats/records/field_columns.h"
#include "runtime/trace/model/source.h"

namespace dtq::logs {

// What is known of a log by the time its script has been compiled.
struct OpenLog {
  Input& input;
  records::FieldTable& table;
  Layout& layout;
  const records::Schema& schema;
  EventNames& names;
  // If the log has been read to its end. What a program adds to it since has not been looked at.
  std::optional<std::uint64_t> record_count;
  std::size_t jobs;
};

// Reads a log for a plan, in one pass. The rows that the script wants go through a sorter, which
// gives them up when the log ends, or when it proves to be a pipe that is still being written.
// Where the log has no times, or the script no use for their order, rows go straight into the
// batch.
class LogRows {
 public:
  LogRows(const OpenLog& log, const ReaderFactory& make_reader, const SourceContext& context,
          ProbeFilter& filter);

  // As Source::read.
  bool read(Batch& batch);

 private:
  void want_planned_fields();
  ReadStatus next_record();
  bool note_time();
  bool note_other_time();
  void reach(SortKey key);
  void tell_of_untimed();
  void report_bad_time(const records::Value& time);
  Time time_of(const SortKey& key) const { return clock_.has_times() ? key.time : 0; }
  bool pack_record();
  void unpack_row(Time time, std::string_view bytes, Batch& batch) const;
  bool read_unordered(Batch& batch);
  void gather();
  void tell_of_gaps();

  OpenLog log_;
  TraceReport& report_;
  ProbeFilter& filter_;
  std::unique_ptr<RecordReader> reader_;
  LogClock clock_;
  LogThreads threads_;
  records::FieldColumns columns_;
  Column cpu_;
  ByteBuffer packed_;
  std::uint64_t records_read_ = 0;

  SpillingSorter sorter_;
  Patience patience_;
  // Of the record at hand.
  SortKey key_;
  std::optional<SortKey> earliest_;
  SortKey latest_;
  // All events up to here have been handed over.
  SortKey released_;
  bool is_releasing_ = false;
  bool has_ended_ = false;
  bool has_told_of_untimed_ = false;
};

}  // namespace dtq::logs
