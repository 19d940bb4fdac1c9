#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>
#include <string_view>
#include <utility>

#include "runtime/base/input/decoder.h"
#include "runtime/base/unicode.h"

namespace dtq {
namespace {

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
