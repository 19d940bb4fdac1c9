#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runtime/input/patience.h"
#include "runtime/sources/logs/event_names.h"
#include "runtime/sources/logs/layout.h"
#include "runtime/sources/logs/log_threads.h"
#include "runtime/sources/records/field_columns.h"
#include "runtime/sources/source.h"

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
};

// Reads a log for a plan, in one pass. The rows that the script wants go through a sorter, which
// gives them up when the log ends, or when it proves to be a pipe that is still being written.
class LogRows {
 public:
  LogRows(const OpenLog& log, const ReaderFactory& make_reader, const SourceContext& context,
          ProbeFilter& filter);

  // As Source::read.
  bool read(Batch& batch);

 private:
  void want_planned_fields();
  ReadStatus next_record();
  std::optional<SortKey> key_of_record();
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
  std::string packed_;
  std::uint64_t records_read_ = 0;

  SpillingSorter sorter_;
  Patience patience_;
  SortKey previous_;
  std::optional<SortKey> earliest_;
  SortKey latest_;
  // All events up to here have been handed over.
  SortKey released_;
  bool is_releasing_ = false;
  bool has_ended_ = false;
  bool has_told_of_untimed_ = false;
};

}  // namespace dtq::logs
