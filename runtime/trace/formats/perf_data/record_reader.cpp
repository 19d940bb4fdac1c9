#include "runtime/trace/formats/perf_data/record_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace dtq::perf {

RecordReader::RecordReader(Input input, std::optional<std::uint64_t> end, TraceReport& report)
    : input_(std::move(input)), end_(end), report_(&report) {
  settle();
}

void RecordReader::report_loss(Loss kind, std::uint64_t offset, std::string_view cause,
                               std::uint64_t count) const {
  report_->add_loss(kind, name(), fmt::format("byte {}", offset), cause, count);
}

// Consumes what lies before `position_`, and looks at what is there now.
void RecordReader::settle() {
  if (is_unpacking_) {
    decompressor_.consume(position_);
    window_ = decompressor_.window();
  } else {
    input_.consume(position_);
    window_offset_ = input_.offset();
    window_ = input_.window();
    if (end_) {
      window_ = window_.substr(0, *end_ - std::min(*end_, window_offset_));
    }
  }
  position_ = 0;
  record_size_ = 0;
}

bool RecordReader::fill(std::size_t size, bool may_block) {
  settle();
  if (is_unpacking_) {
    decompressor_.fill(size);
  } else {
    const std::size_t wanted =
        end_ ? std::min<std::uint64_t>(size, *end_ - std::min(*end_, window_offset_)) : size;
    while (input_.window().size() < wanted && (may_block || !input_.would_block()) &&
           input_.read_more()) {
    }
  }
  settle();
  return window_.size() >= size;
}

RecordReader::Status RecordReader::next_slowly(Record& record, bool may_block) {
  while (!has_ended_) {
    const bool has_header = fill(record_header_size, may_block);
    const auto header = has_header ? load<perf_event_header>(window_) : perf_event_header{};
    if (has_header && !is_plausible(header)) {
      reject();
    } else if (has_header && fill(header.size, may_block)) {
      accept(header, record);
      if (open_record(record)) {
        return Status::record;
      }
      position_ += record_size_;
    } else if (is_unpacking_) {
      end_unpacking();
    } else if (!may_block && input_.is_stream()) {
      return Status::would_block;
    } else {
      run_out();
    }
  }
  return Status::ended;
}

// Says whether the record is one for the caller.
bool RecordReader::open_record(Record& record) {
  switch (record.type) {
    case compressed_record:
    case compressed2_record:
      begin_unpacking(record);
      return false;
    case tracing_data_record:
      return take_payload(record, load<std::uint32_t>(record.body));
    case auxtrace_record:
      return take_payload(record, load<std::uint64_t>(record.body));
    case finished_round_record:
      // The round is not over while one of its records is only half unpacked.
      return is_unpacking_ || decompressor_.window().empty();
    default:
      return true;
  }
}

void RecordReader::begin_unpacking(const Record& record) {
  if (is_unpacking_) {
    reject();
    return;
  }
  decompressor_.feed(compressed_bytes_of(record));
  position_ += record_size_;
  settle();
  is_unpacking_ = true;
  window_offset_ = record.offset;
  settle();
}

void RecordReader::end_unpacking() {
  if (decompressor_.is_broken()) {
    report_loss(Loss::records_damaged, offset(),
                "compressed records, each of many events, cannot be unpacked after damage");
    position_ = window_.size();
  }
  settle();
  is_unpacking_ = false;
  settle();
}

// The size in the header of such a record leaves out its payload.
bool RecordReader::take_payload(Record& record, std::uint64_t size) {
  const bool is_kept = record.type == tracing_data_record;
  const std::uint64_t start = record.offset + record_size_;
  if (is_unpacking_ || (is_kept && size > max_section_size) || (end_ && size > *end_ - start)) {
    reject();
    return false;
  }
  position_ += record_size_;
  settle();
  if (is_kept && input_.fill(size)) {
    payload_ = input_.window().substr(0, size);
  }
  record.body = is_kept ? std::string_view(payload_) : std::string_view();
  const bool is_whole = input_.skip(size);
  settle();
  if (!is_whole) {
    end(record.offset, 1);
  }
  return is_whole;
}

// Moves on from a record that is not one, to the next place where records begin, or to the end.
// Gives the number of bytes passed.
std::uint64_t RecordReader::resynchronise() {
  std::uint64_t skipped = 0;
  do {
    ++position_;
    ++skipped;
    if (window_.size() - position_ < max_lookahead && !fill(2 * max_lookahead)) {
      // This is the last window, so there is no use in filling it again at each step.
      while (position_ < window_.size() && !begins_with_records(window_.substr(position_))) {
        ++position_;
        ++skipped;
      }
      break;
    }
  } while (!begins_with_records(window_.substr(position_)));
  settle();
  return skipped;
}

void RecordReader::reject() {
  const std::uint64_t place = offset();
  if (!is_unpacking_) {
    decompressor_.note_gap();
  }
  report_damage(place, resynchronise());
}

void RecordReader::report_damage(std::uint64_t place, std::uint64_t bytes) const {
  report_loss(Loss::records_damaged, place, "damaged data (the count is estimated from its length)",
              estimate_records(bytes));
}

// What is left is less than a record. Either the content stops short, or that record's size is
// wrong and others follow.
void RecordReader::run_out() {
  const std::uint64_t place = offset();
  const bool is_cut = !end_ || place + window_.size() < *end_;
  if (window_.empty() || input_.was_stopped()) {
    end(place, 0);
    return;
  }
  const std::uint64_t skipped = resynchronise();
  if (window_.empty() && is_cut) {
    end(place, 1);
  } else {
    decompressor_.note_gap();
    report_damage(place, skipped);
  }
}

// `place` is the end of the last whole record, and `partial_records` were begun after it.
void RecordReader::end(std::uint64_t place, std::uint64_t partial_records) {
  has_ended_ = true;
  position_ = window_.size();
  settle();
  if (input_.was_stopped()) {
    return;
  }
  if (end_ && place < *end_) {
    report_loss(Loss::input_truncated, place,
                "the file is cut short (the count is estimated from the missing length)",
                estimate_records(*end_ - place));
  } else if (partial_records > 0 || !decompressor_.window().empty()) {
    report_loss(Loss::input_truncated, place, "the recording ends in the middle of a record");
  }
  if (input_.damage()) {
    report_loss(Loss::input_truncated, place, *input_.damage(), 0);
  }
}

std::uint64_t RecordReader::estimate_records(std::uint64_t bytes) const {
  constexpr std::uint64_t typical_size = 96;
  const std::uint64_t mean_size = records_read_ == 0 ? typical_size : bytes_read_ / records_read_;
  return std::max<std::uint64_t>(1, bytes / mean_size);
}

}  // namespace dtq::perf
