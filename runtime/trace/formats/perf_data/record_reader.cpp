#include "runtime/trace/formats/perf_data/record_reader.h"

#include <fmt/format.h>
#include <linux/perf_event.h>
#include <zstd.h>

#include <cstring>
#include <new>

#include "runtime/base/input/cursor.h"

namespace dtq::perf {

void Decompressor::FreeContext::operator()(ZSTD_DCtx* context) const {
  ZSTD_freeDCtx(context);
}

void Decompressor::feed(std::string_view compressed) {
  if (!context_) {
    context_.reset(ZSTD_createDCtx());
  }
  if (!context_) {
    throw std::bad_alloc();
  }
  compressed_ = compressed;
  compressed_used_ = 0;
  is_broken_ = is_broken_ || compressed.empty();
}

bool Decompressor::fill(std::size_t size) {
  while (window().size() < size) {
    if (is_broken_ || !unpack_more()) {
      return false;
    }
  }
  return true;
}

bool Decompressor::unpack_more() {
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  buffer_.resize(std::max(buffer_.size(), end_ + ZSTD_DStreamOutSize()));

  ZSTD_inBuffer from = {compressed_.data(), compressed_.size(), compressed_used_};
  ZSTD_outBuffer to = {buffer_.data(), buffer_.size(), end_};
  is_broken_ = ZSTD_isError(ZSTD_decompressStream(context_.get(), &to, &from)) != 0;
  const bool has_moved = from.pos > compressed_used_ || to.pos > end_;
  compressed_used_ = from.pos;
  end_ = to.pos;
  return has_moved;
}

void RecordReader::report_loss(Loss kind, std::uint64_t offset, std::string_view cause,
                               std::uint64_t count) {
  ++surprises_;
  report_->add_loss(kind, input_->name(), fmt::format("byte {}", offset), cause, count);
}

void RecordReader::consume(std::size_t size) {
  if (is_unpacking_) {
    decompressor_.consume(size);
  } else {
    input_->consume(size);
  }
}

// Says `ended` if there is not so much.
ReadStatus RecordReader::fill(std::size_t size) {
  if (is_unpacking_) {
    return decompressor_.fill(size) ? ReadStatus::ready : ReadStatus::ended;
  }
  ReadStatus status = ReadStatus::ready;
  while (status == ReadStatus::ready && window().size() < size) {
    status = window().size() < left() ? input_->await_more() : ReadStatus::ended;
  }
  return status;
}

ReadStatus RecordReader::find(Record& record) {
  while (!has_ended_) {
    ReadStatus status = fill(record_header_size);
    const auto header = Cursor(window()).read<perf_event_header>();
    if (status == ReadStatus::ready && !is_plausible(header)) {
      reject();
      continue;
    }
    status = status == ReadStatus::ready ? fill(header.size) : status;
    if (status == ReadStatus::ready) {
      record = {header.type, header.misc,
                window().substr(0, header.size).substr(record_header_size), offset()};
      record_size_ = header.size;
      if (open_record(record)) {
        return status;
      }
    } else if (status == ReadStatus::pending) {
      return status;
    } else if (is_unpacking_) {
      end_unpacking();
    } else {
      run_out();
    }
  }
  return ReadStatus::ended;
}

// Says whether the record is one for the caller. If not, it has been passed.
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
      if (!is_unpacking_ && !decompressor_.window().empty()) {
        pass();
        return false;
      }
      return true;
    default:
      return true;
  }
}

void RecordReader::begin_unpacking(const Record& record) {
  if (is_unpacking_) {
    reject();
    return;
  }
  ++surprises_;
  decompressor_.feed(compressed_bytes_of(record));
  pass();
  is_unpacking_ = true;
  unpacked_offset_ = record.offset;
}

void RecordReader::end_unpacking() {
  if (decompressor_.is_broken()) {
    report_loss(Loss::records_damaged, offset(),
                "compressed records, each of many events, cannot be unpacked after damage");
    consume(window().size());
  }
  is_unpacking_ = false;
}

// The size in the header of such a record leaves out its payload.
bool RecordReader::take_payload(Record& record, std::uint64_t size) {
  const bool is_kept = record.type == tracing_data_record;
  if (is_unpacking_ || (is_kept && size > max_section_size) || size > left() - record_size_) {
    reject();
    return false;
  }
  ++surprises_;
  pass();
  if (is_kept && input_->fill(size)) {
    payload_ = input_->window().substr(0, size);
  }
  record.body = is_kept ? std::string_view(payload_) : std::string_view();
  const bool is_whole = input_->skip(size);
  if (!is_whole) {
    end(record.offset, 1);
  }
  return is_whole;
}

// Moves on from a record that is not one, to the next place where records begin, or to the end.
// Gives the number of bytes passed.
std::uint64_t RecordReader::resynchronise() {
  std::uint64_t skipped = 0;
  bool has_more = true;
  do {
    consume(1);
    ++skipped;
    if (has_more && window().size() < max_lookahead) {
      has_more = is_unpacking_ ? decompressor_.fill(2 * max_lookahead)
                               : input_->fill(std::min<std::uint64_t>(2 * max_lookahead, left())) &&
                                     left() > max_lookahead;
    }
  } while (!window().empty() && !begins_with_records(window()));
  return skipped;
}

void RecordReader::reject() {
  const std::uint64_t place = offset();
  if (!is_unpacking_) {
    decompressor_.note_gap();
  }
  report_damage(place, resynchronise());
}

void RecordReader::report_damage(std::uint64_t place, std::uint64_t bytes) {
  report_loss(Loss::records_damaged, place, "damaged data (the count is estimated from its length)",
              estimate_records(bytes));
}

// What is left is less than a record. Either the content stops short, or that record's size is
// wrong and others follow.
void RecordReader::run_out() {
  const std::uint64_t place = offset();
  const bool is_cut = !end_ || place + window().size() < *end_;
  if (window().empty() || input_->was_stopped()) {
    end(place, 0);
    return;
  }
  const std::uint64_t skipped = resynchronise();
  if (window().empty() && is_cut) {
    end(place, 1);
  } else {
    decompressor_.note_gap();
    report_damage(place, skipped);
  }
}

// `place` is the end of the last whole record, and `partial_records` were begun after it.
void RecordReader::end(std::uint64_t place, std::uint64_t partial_records) {
  has_ended_ = true;
  consume(window().size());
  if (input_->was_stopped()) {
    return;
  }
  if (end_ && place < *end_) {
    report_loss(Loss::input_truncated, place,
                "the file is cut short (the count is estimated from the missing length)",
                estimate_records(*end_ - place));
  } else if (partial_records > 0 || !decompressor_.window().empty()) {
    report_loss(Loss::input_truncated, place, "the recording ends in the middle of a record");
  }
}

std::uint64_t RecordReader::estimate_records(std::uint64_t bytes) const {
  constexpr std::uint64_t typical_size = 96;
  const std::uint64_t mean_size = records_read_ == 0 ? typical_size : bytes_read_ / records_read_;
  return std::max<std::uint64_t>(1, bytes / mean_size);
}

}  // namespace dtq::perf
