#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>
#include <optional>
#include <string_view>
#include <utility>

#include "runtime/base/input/byte_stream.h"
#include "runtime/base/unicode.h"

namespace dtq {
namespace {

// Feeds a decoder until it yields something.
class Decoder : public ByteStream {
 public:
  Decoder(std::string head, std::unique_ptr<ByteStream> from, std::string_view format)
      : pending_(std::move(head)), from_(std::move(from)), format_(format) {}

  std::size_t read(std::span<char> into) final {
    while (!failure_) {
      const Step step = decode(std::string_view(pending_).substr(used_), into);
      used_ += step.taken;
      may_hold_more_ = step.given == into.size() || (step.given > 0 && used_ < pending_.size());
      if (step.given > 0) {
        return step.given;
      }
      if (step.taken == 0 && !failure_ && !refill()) {
        if (is_complete() && pending_.empty()) {
          return 0;
        }
        fail("is cut off");
      }
    }
    throw DamagedStream(*failure_);
  }

  bool would_block() const final { return !may_hold_more_ && from_->would_block(); }

 protected:
  struct Step {
    std::size_t taken;
    std::size_t given;
  };

  void fail(std::string_view cause) { failure_ = fmt::format("the {} data {}", format_, cause); }

 private:
  virtual Step decode(std::string_view from, std::span<char> into) = 0;
  virtual bool is_complete() const = 0;

  bool refill() {
    constexpr std::size_t chunk = std::size_t{32} << 10;
    pending_.erase(0, std::exchange(used_, 0));
    const std::size_t kept = pending_.size();
    pending_.resize(kept + chunk);
    const std::size_t count = from_->read(std::span(pending_).subspan(kept));
    pending_.resize(kept + count);
    return count > 0;
  }

  std::string pending_;
  std::size_t used_ = 0;
  std::unique_ptr<ByteStream> from_;
  std::string_view format_;
  bool may_hold_more_ = true;
  std::optional<std::string> failure_;
};

class GzipDecoder final : public Decoder {
 public:
  GzipDecoder(std::string head, std::unique_ptr<ByteStream> from)
      : Decoder(std::move(head), std::move(from), "gzip") {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&state_, MAX_WBITS + with_gzip_header) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~GzipDecoder() override { inflateEnd(&state_); }

 private:
  Step decode(std::string_view from, std::span<char> into) override {
    if (is_between_members_) {
      // Several members may follow each other, and tape archivers pad the last with NULs.
      const std::size_t zeros = std::min(from.find_first_not_of('\0'), from.size());
      if (zeros > 0 || from.empty()) {
        return {zeros, 0};
      }
      inflateReset(&state_);
    }
    state_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(from.data()));
    state_.avail_in = static_cast<uInt>(from.size());
    state_.next_out = reinterpret_cast<Bytef*>(into.data());
    state_.avail_out = static_cast<uInt>(into.size());
    const int status = inflate(&state_, Z_NO_FLUSH);
    is_between_members_ = status == Z_STREAM_END;
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      fail(fmt::format("is corrupt ({})", state_.msg != nullptr ? state_.msg : zError(status)));
    }
    return {from.size() - state_.avail_in, into.size() - state_.avail_out};
  }

  bool is_complete() const override { return is_between_members_; }

  z_stream state_ = {};
  bool is_between_members_ = false;
};

class ZstdDecoder final : public Decoder {
 public:
  ZstdDecoder(std::string head, std::unique_ptr<ByteStream> from)
      : Decoder(std::move(head), std::move(from), "zstd") {}

 private:
  Step decode(std::string_view from, std::span<char> into) override {
    // A call that fails does not say how much it wrote, so offer no more than it asked for, which
    // is one block: the blocks before a corrupt one are then all delivered.
    from = from.substr(0, std::max<std::size_t>(hint_, 1));
    ZSTD_inBuffer in = {from.data(), from.size(), 0};
    ZSTD_outBuffer out = {into.data(), into.size(), 0};
    if (from.empty() && !was_output_full_) {
      return {0, 0};
    }
    const std::size_t status = ZSTD_decompressStream(state_.get(), &out, &in);
    if (ZSTD_isError(status) != 0) {
      fail(fmt::format("cannot be decoded ({})", ZSTD_getErrorName(status)));
      return {0, 0};
    }
    hint_ = status;
    was_output_full_ = out.pos == out.size && status != 0;
    return {in.pos, out.pos};
  }

  bool is_complete() const override { return hint_ == 0; }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::size_t hint_ = 1;
  bool was_output_full_ = false;
};

class Utf16Decoder final : public Decoder {
 public:
  Utf16Decoder(std::string head, std::unique_ptr<ByteStream> from)
      : Decoder(std::move(head), std::move(from), "UTF-16") {}

 private:
  Step decode(std::string_view from, std::span<char> into) override {
    const std::size_t taken = reader_.append(from.substr(0, into.size() + 4), text_);
    const std::size_t given = text_.copy(into.data(), into.size());
    text_.erase(0, given);
    return {taken, given};
  }

  bool is_complete() const override { return true; }

  Utf16Reader reader_;
  std::string text_;
};

}  // namespace

std::unique_ptr<ByteStream> decode_gzip(std::string head, std::unique_ptr<ByteStream> from) {
  return std::make_unique<GzipDecoder>(std::move(head), std::move(from));
}

std::unique_ptr<ByteStream> decode_zstd(std::string head, std::unique_ptr<ByteStream> from) {
  return std::make_unique<ZstdDecoder>(std::move(head), std::move(from));
}

std::unique_ptr<ByteStream> decode_utf16(std::string head, std::unique_ptr<ByteStream> from) {
  return std::make_unique<Utf16Decoder>(std::move(head), std::move(from));
}

}  // namespace dtq
