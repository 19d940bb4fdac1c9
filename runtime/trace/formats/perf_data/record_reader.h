// Cuts the body of a recording into records. It unpacks compressed records, steps over the payloads
// that follow some others, and finds its way back to the records after damage.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/perf_data/cursor.h"
#include "runtime/trace/formats/perf_data/decompressor.h"
#include "runtime/trace/formats/perf_data/record.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::perf {

// A bound on what is read into memory because a size in the file says so.
inline constexpr std::size_t max_section_size = std::size_t{64} << 20;

class RecordReader {
 public:
  enum class Status : std::uint8_t { record, would_block, ended };

  // The records run from where `input` stands to the offset `end`, or to the end of the content.
  RecordReader(Input input, std::optional<std::uint64_t> end, TraceReport& report);

  // The record has a plausible header, and lasts until the next call. The body of a tracing data
  // record is the payload that follows it.
  Status next(Record& record, bool may_block) {
    position_ += record_size_;
    const std::string_view rest(window_.data() + position_, window_.size() - position_);
    if (rest.size() >= record_header_size) [[likely]] {
      const auto header = load<perf_event_header>(rest);
      if (header.type == PERF_RECORD_SAMPLE && header.size >= record_header_size &&
          header.size <= rest.size()) [[likely]] {
        accept(header, record);
        return Status::record;
      }
    }
    return next_slowly(record, may_block);
  }

  // Where in the file the next record begins; nothing if it is among compressed ones.
  std::optional<std::uint64_t> next_offset() const {
    return is_unpacking_ ? std::nullopt : std::optional(window_offset_ + position_ + record_size_);
  }
  // Steps over the next records, which take `size` bytes. False if they are not all at hand.
  bool pass(std::size_t size, std::size_t records) {
    if (size > window_.size() - position_ - record_size_) {
      return false;
    }
    position_ += std::exchange(record_size_, 0) + size;
    records_read_ += records;
    bytes_read_ += size;
    return true;
  }

  // Makes next() give the last record again. Only for the kernel's records.
  void put_back() { record_size_ = 0; }
  // The last record makes no sense, so its size cannot be trusted to lead to the next.
  void reject();

  void report_loss(Loss kind, std::uint64_t offset, std::string_view cause,
                   std::uint64_t count = 1) const;
  Input& input() { return input_; }
  const std::string& name() const { return input_.name(); }

 private:
  void accept(const perf_event_header& header, Record& record) {
    record.type = header.type;
    record.misc = header.misc;
    record.body = {window_.data() + position_ + record_header_size,
                   header.size - record_header_size};
    record.offset = offset();
    record_size_ = header.size;
    ++records_read_;
    bytes_read_ += header.size;
  }

  std::uint64_t offset() const {
    return is_unpacking_ ? window_offset_ : window_offset_ + position_;
  }

  Status next_slowly(Record& record, bool may_block);
  bool fill(std::size_t size, bool may_block = true);
  void settle();
  bool open_record(Record& record);
  void begin_unpacking(const Record& record);
  void end_unpacking();
  bool take_payload(Record& record, std::uint64_t size);
  std::uint64_t resynchronise();
  void report_damage(std::uint64_t place, std::uint64_t bytes) const;
  void run_out();
  void end(std::uint64_t place, std::uint64_t partial_records);
  std::uint64_t estimate_records(std::uint64_t bytes) const;

  Input input_;
  std::optional<std::uint64_t> end_;
  TraceReport* report_;
  Decompressor decompressor_;
  // Whether the window is the decompressor's rather than the input's.
  bool is_unpacking_ = false;
  bool has_ended_ = false;

  std::string_view window_;
  std::uint64_t window_offset_ = 0;
  // Of the last record, in the window.
  std::size_t position_ = 0;
  std::size_t record_size_ = 0;

  std::string payload_;
  std::uint64_t records_read_ = 0;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace dtq::perf
