// Makes events of a recording's records.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/input/input.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/formats/perf_data/event_table.h"
#include "runtime/trace/formats/perf_data/prelude.h"
#include "runtime/trace/formats/perf_data/record.h"
#include "runtime/trace/formats/perf_data/record_reader.h"
#include "runtime/trace/formats/perf_data/repeated_calls.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/reader.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::perf {

// What the decoder and its copies share. None of it changes once the script has started.
struct Recording {
  const Description& description;
  const EventTable& table;
  const Contents& contents;
  // The contents' own may grow.
  std::vector<Want> call_wants;
};

class RecordDecoder final : public EventDecoder {
 public:
  // `saved` are records that have been read already.
  RecordDecoder(Input& input, RecordReader records, std::vector<Prelude::SavedRecord> saved,
                const Recording& recording, TraceReport& report);

  ReadStatus decode(EventBlock& events, std::uint64_t until) override;
  std::unique_ptr<EventDecoder> copy(Input& input, TraceReport& report) const override;
  std::uint64_t lessons() const override { return lessons_ + records_.surprises(); }
  std::string_view find_records(std::string_view block) const override;
  bool follow(const EventDecoder& copy, const EventBlock& events) override;

 private:
  // What earlier records have shown.
  struct Memory {
    Time last_time = 0;
    Time last_rejected_time = 0;
    std::uint64_t lost_by_kernel = 0;
    std::uint64_t lost_by_perf = 0;
    // Only its build ids.
    Description listed = {};
  };

  void take_samples(std::uint64_t until, EventBlock& events);
  bool take_sample(const Record& record, std::optional<EventHeader>& call, EventBlock& events);
  void add_typed(const Record& record, EventIndex event, EventHeader header,
                 std::string_view payload, EventBlock& events);
  void add_stacks(EventIndex event, std::string_view sample, EventBlock& events);
  bool take_other(const Record& record, EventBlock& events);
  void take_kernel_record(const Record& record, EventHeader stamp, EventBlock& events);
  void count_loss(const Record& record, bool is_made_up);
  bool place_in_time(const Record& record, Time time, EventBlock& events);
  void notice(const Notice& notice) { recording_->contents.notice(*report_, notice); }

  RecordReader records_;
  std::vector<Prelude::SavedRecord> saved_;
  const Recording* recording_;
  TraceReport* report_;
  // By type. A sample with a shorter payload lacks some fields.
  std::vector<const EventType*> types_;
  std::vector<std::size_t> payload_sizes_;
  RepeatedCalls repeats_;
  // As in Calls. Only its thread tells what a 32-bit process means by a number, so there are none
  // once there is such a process.
  std::span<const Want> call_wants_;
  Memory memory_;
  std::uint64_t lessons_ = 0;
};

}  // namespace dtq::perf
