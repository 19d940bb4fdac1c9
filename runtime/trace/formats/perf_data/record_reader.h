// Cuts the body of a recording into records. It unpacks compressed records, steps over the payloads
// that follow some others, and finds its way back to the records after damage.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/perf_data/record.h"
#include "runtime/trace/model/trace_report.h"

struct ZSTD_DCtx_s;

namespace dtq::perf {

// A bound on what is read into memory because a size in the file says so.
inline constexpr std::size_t max_section_size = std::size_t{64} << 20;

// `perf record -z` puts the kernel's records through one zstd stream, and cuts that stream into
// compressed records wherever it likes. One of the kernel's records may thus span two of those.
class Decompressor {
 public:
  // Takes the next piece of the stream, once fill() has used up the last.
  void feed(std::string_view compressed);

  // What has been unpacked and not yet consumed. fill() invalidates the view.
  std::string_view window() const {
    return std::string_view(buffer_).substr(begin_, end_ - begin_);
  }
  void consume(std::size_t count) { begin_ += count; }
  // Makes the window at least `size` long; false if that takes more than has been fed.
  bool fill(std::size_t size);

  // The stream refers back to itself, so nothing after a gap or an error can be unpacked.
  bool is_broken() const { return is_broken_; }
  void note_gap() { is_broken_ = is_broken_ || context_ != nullptr; }

 private:
  bool unpack_more();

  struct FreeContext {
    void operator()(ZSTD_DCtx_s* context) const;
  };

  std::unique_ptr<ZSTD_DCtx_s, FreeContext> context_;
  std::string compressed_;
  std::size_t compressed_used_ = 0;
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool is_broken_ = false;
};

class RecordReader {
 public:
  // The records run from where `input` stands to the offset `end`, or to the end of the content.
  RecordReader(Input& input, std::optional<std::uint64_t> end, TraceReport& report)
      : input_(&input), end_(end), report_(&report) {}

  // For the same recording, on another input.
  RecordReader(const RecordReader& original, Input& input, TraceReport& report)
      : input_(&input),
        end_(original.end_),
        report_(&report),
        surprises_(original.surprises_),
        bytes_read_(original.bytes_read_) {}

  // Finds the next record, which has a plausible header and lasts until the next call. The body of
  // a tracing data record is the payload that follows it.
  ReadStatus find(Record& record);
  // One of these two comes next. A record that makes no sense is rejected, since its size cannot be
  // trusted to lead to the one after it.
  void pass() { pass(std::exchange(record_size_, 0), 1); }
  void reject();

  // The bytes at hand, from the record that was found on, and a way past several records of them.
  std::string_view window() const {
    return is_unpacking_ ? decompressor_.window() : input_->window().substr(0, left());
  }
  void pass(std::size_t size, std::uint64_t records) {
    consume(size);
    // The first few give the typical size, which must be the same however the rest are shared out.
    if (bytes_read_ < typical_sample_bytes) {
      bytes_read_ += size;
      records_read_ += records;
      ++surprises_;
    }
  }

  // Of the next record, or of the compressed one that holds it.
  std::uint64_t offset() const { return is_unpacking_ ? unpacked_offset_ : input_->offset(); }
  // Goes up with all that is not a plain run of records.
  std::uint64_t surprises() const { return surprises_; }
  bool is_unpacking() const { return is_unpacking_; }

  void report_loss(Loss kind, std::uint64_t offset, std::string_view cause,
                   std::uint64_t count = 1);

 private:
  static constexpr std::uint64_t typical_sample_bytes = 64 << 10;

  std::uint64_t left() const {
    return end_ ? *end_ - std::min(*end_, input_->offset()) : ~std::uint64_t{0};
  }
  void consume(std::size_t size);
  ReadStatus fill(std::size_t size);
  bool open_record(Record& record);
  void begin_unpacking(const Record& record);
  void end_unpacking();
  bool take_payload(Record& record, std::uint64_t size);
  std::uint64_t resynchronise();
  void report_damage(std::uint64_t place, std::uint64_t bytes);
  void run_out();
  void end(std::uint64_t place, std::uint64_t partial_records);
  std::uint64_t estimate_records(std::uint64_t bytes) const;

  Input* input_;
  std::optional<std::uint64_t> end_;
  TraceReport* report_;
  Decompressor decompressor_;
  // Whether the window is the decompressor's rather than the input's.
  bool is_unpacking_ = false;
  bool has_ended_ = false;

  std::uint64_t unpacked_offset_ = 0;
  std::uint64_t surprises_ = 0;
  // Of the record that was found last.
  std::size_t record_size_ = 0;

  std::string payload_;
  std::uint64_t records_read_ = 0;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace dtq::perf
