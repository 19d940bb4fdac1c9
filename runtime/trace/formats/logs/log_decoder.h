#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/abi/capture_plan.h"
#include "runtime/base/input/input.h"
#include "runtime/trace/formats/logs/event_names.h"
#include "runtime/trace/formats/logs/layout.h"
#include "runtime/trace/formats/logs/log_clock.h"
#include "runtime/trace/formats/logs/log_reader.h"
#include "runtime/trace/formats/records/field_columns.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/task_numbers.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/reader.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::logs {

// Turns a log's records into events, once the plan is known.
class LogDecoder final : public EventDecoder {
 public:
  // What is known of the log, of which each decoder has its own copy.
  struct Survey {
    const ReaderFactory& make_reader;
    records::FieldTable table;
    Layout layout;
    LogClock clock;
    EventNames names;
    records::FieldColumns columns;
    // Where the last record ended, if the log was read to its end. What a program has added to it
    // since has not been looked at.
    std::uint64_t end;
    bool has_told_of_untimed = false;
    bool has_lacked_ids = false;
  };

  LogDecoder(Input& input, Survey survey, const CapturePlan& plan, TraceReport& report);

  ReadStatus decode(EventBlock& events, std::uint64_t until) override;
  std::unique_ptr<EventDecoder> copy(Input& input, TraceReport& report) const override;
  std::uint64_t lessons() const override;
  std::string_view find_records(std::string_view block) const override;
  bool follow(const EventDecoder& copy, const EventBlock& events) override;
  void rest(EventBlock& events, bool is_silent) override;

  // Tells what the records so far have lacked.
  void explain() const;

 private:
  void want_planned_fields();
  bool needs_times() const { return plan_.reads_timestamp || plan_.order != EventOrder::any; }
  void explain_times() const;
  void tell_if(bool is_so, const Notice& notice) const;
  bool note_time();
  bool note_other_time();
  TaskId find_task();
  void add_record(EventBlock& events);

  Survey log_;
  const CapturePlan& plan_;
  TraceReport& report_;
  std::unique_ptr<RecordReader> reader_;
  bool wants_cpu_;
  // A copy's stand-ins hold only for its block.
  records::TaskNumbers numbers_;
  // Of the last record. A copy does not know it at the start of its block.
  std::optional<EventKey> key_;
  // The last thread that this call of decode() has named.
  TaskId named_;
  ShortText name_;
  bool is_copy_ = false;
  bool has_needed_earlier_ = false;
};

}  // namespace dtq::logs
