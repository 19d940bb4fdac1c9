// The libraries of xz, bzip2 and lz4 are loaded when they are needed.
//
// libarchive would serve for all, but it gives nothing until it has filled a buffer. So it holds
// back the events of a pipe, and of a file that lacks its last two bytes it loses over 64 KiB.
#include <bzlib.h>
#include <fmt/core.h>
#include <lz4frame.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>
#include <optional>
#include <utility>

#include "runtime/base/input/byte_stream.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/shared_library.h"
#include "runtime/base/unicode.h"

namespace dtq {
namespace {

// What one call of a codec's decode() has done.
struct Step {
  std::size_t taken;
  std::size_t given;
  // Whether the data may end here.
  bool is_complete;
  // Completes "the gzip data ...". Empty if all is well.
  std::string failure = {};
};

// Feeds a codec until it yields something.
template <typename Codec>
class Decoder final : public ByteStream {
 public:
  Decoder(std::string_view format, std::string_view head, std::unique_ptr<ByteStream> from)
      : format_(format), pending_(head), from_(std::move(from)) {}

  std::size_t read(std::span<char> into) override {
    while (failure_.empty()) {
      const Step step = codec_.decode(std::string_view(pending_).substr(used_), into);
      failure_ = step.failure;
      used_ += step.taken;
      may_hold_more_ = step.given == into.size() || (step.given > 0 && used_ < pending_.size());
      if (step.given > 0) {
        return step.given;
      }
      if (step.taken == 0 && failure_.empty() && !refill()) {
        if (step.is_complete && pending_.empty()) {
          return 0;
        }
        failure_ = "is cut off";
      }
    }
    throw DamagedStream(fmt::format("the {} data {}", format_, failure_));
  }

  bool would_block() const override { return !may_hold_more_ && from_->would_block(); }

 private:
  bool refill() {
    constexpr std::size_t chunk = std::size_t{32} << 10;
    pending_.erase(0, std::exchange(used_, 0));
    const std::size_t kept = pending_.size();
    pending_.resize(kept + chunk);
    const std::size_t count = from_->read(std::span(pending_).subspan(kept));
    pending_.resize(kept + count);
    return count > 0;
  }

  Codec codec_;
  std::string_view format_;
  std::string pending_;
  std::size_t used_ = 0;
  std::unique_ptr<ByteStream> from_;
  bool may_hold_more_ = true;
  std::string failure_;
};

// For a codec that ends with one stream. Another may follow, and tape archivers pad with NULs.
template <typename Codec>
class Repeated {
 public:
  Step decode(std::string_view from, std::span<char> into) {
    if (!codec_) {
      const std::size_t zeros = std::min(from.find_first_not_of('\0'), from.size());
      if (zeros > 0 || from.empty()) {
        return {zeros, 0, true};
      }
      codec_.emplace();
    }
    Step step = codec_->decode(from, into);
    if (step.is_complete) {
      codec_.reset();
    }
    return step;
  }

 private:
  std::optional<Codec> codec_;
};

// xz and bzip2 take their buffers as zlib does.
template <typename State>
void set_buffers(State& state, std::string_view from, std::span<char> into) {
  state.next_in = reinterpret_cast<decltype(state.next_in)>(const_cast<char*>(from.data()));
  state.avail_in = from.size();
  state.next_out = reinterpret_cast<decltype(state.next_out)>(into.data());
  state.avail_out = into.size();
}

class Gzip {
 public:
  Gzip() {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&state_, MAX_WBITS + with_gzip_header) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~Gzip() { inflateEnd(&state_); }

  Step decode(std::string_view from, std::span<char> into) {
    set_buffers(state_, from, into);
    const int status = inflate(&state_, Z_NO_FLUSH);
    const bool is_sound = status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR;
    const char* cause = state_.msg != nullptr ? state_.msg : zError(status);
    return {from.size() - state_.avail_in, into.size() - state_.avail_out, status == Z_STREAM_END,
            is_sound ? "" : fmt::format("is corrupt ({})", cause)};
  }

 private:
  z_stream state_ = {};
};

class Xz {
 public:
  Xz() {
    constexpr std::uint64_t most_memory = std::uint64_t{2} << 30;
    if (lzma_stream_decoder(&state_, most_memory, 0) != LZMA_OK) {
      throw std::bad_alloc();
    }
  }
  ~Xz() { lzma_end(&state_); }

  Step decode(std::string_view from, std::span<char> into) {
    set_buffers(state_, from, into);
    const lzma_ret status = lzma_code(&state_, LZMA_RUN);
    const bool is_sound =
        status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR;
    return {from.size() - state_.avail_in, into.size() - state_.avail_out,
            status == LZMA_STREAM_END, is_sound ? "" : "is corrupt"};
  }

  SharedLibrary library{"liblzma.so.5", "liblzma5"};
  DTQ_FUNCTION_FROM(library, lzma_stream_decoder);
  DTQ_FUNCTION_FROM(library, lzma_code);
  DTQ_FUNCTION_FROM(library, lzma_end);

 private:
  lzma_stream state_ = {};
};

class Bzip2 {
 public:
  Bzip2() {
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) {
      throw std::bad_alloc();
    }
  }
  ~Bzip2() { BZ2_bzDecompressEnd(&state_); }

  Step decode(std::string_view from, std::span<char> into) {
    set_buffers(state_, from, into);
    const int status = BZ2_bzDecompress(&state_);
    return {from.size() - state_.avail_in, into.size() - state_.avail_out, status == BZ_STREAM_END,
            status >= 0 ? "" : "is corrupt"};
  }

  SharedLibrary library{"libbz2.so.1.0", "libbz2-1.0"};
  DTQ_FUNCTION_FROM(library, BZ2_bzDecompressInit);
  DTQ_FUNCTION_FROM(library, BZ2_bzDecompress);
  DTQ_FUNCTION_FROM(library, BZ2_bzDecompressEnd);

 private:
  bz_stream state_ = {};
};

class Lz4 {
 public:
  Lz4() {
    if (LZ4F_isError(LZ4F_createDecompressionContext(&state_, LZ4F_VERSION)) != 0) {
      throw std::bad_alloc();
    }
  }
  ~Lz4() { LZ4F_freeDecompressionContext(state_); }

  Step decode(std::string_view from, std::span<char> into) const {
    std::size_t taken = from.size();
    std::size_t given = into.size();
    const std::size_t status =
        LZ4F_decompress(state_, into.data(), &given, from.data(), &taken, nullptr);
    return {taken, given, status == 0, LZ4F_isError(status) == 0 ? "" : "is corrupt"};
  }

  SharedLibrary library{"liblz4.so.1", "liblz4-1"};
  DTQ_FUNCTION_FROM(library, LZ4F_createDecompressionContext);
  DTQ_FUNCTION_FROM(library, LZ4F_decompress);
  DTQ_FUNCTION_FROM(library, LZ4F_freeDecompressionContext);
  DTQ_FUNCTION_FROM(library, LZ4F_isError);

 private:
  LZ4F_dctx* state_ = nullptr;
};

class Zstd {
 public:
  Step decode(std::string_view from, std::span<char> into) {
    // A call that fails does not say how much it wrote, so offer no more than it asked for, which
    // is one block: the blocks before a corrupt one are then all delivered.
    from = from.substr(0, std::max<std::size_t>(hint_, 1));
    ZSTD_inBuffer in = {from.data(), from.size(), 0};
    ZSTD_outBuffer out = {into.data(), into.size(), 0};
    if (from.empty() && !was_output_full_) {
      return {0, 0, hint_ == 0};
    }
    const std::size_t status = ZSTD_decompressStream(state_.get(), &out, &in);
    if (ZSTD_isError(status) != 0) {
      return {0, 0, false, fmt::format("cannot be decoded ({})", ZSTD_getErrorName(status))};
    }
    hint_ = status;
    was_output_full_ = out.pos == out.size && status != 0;
    return {in.pos, out.pos, hint_ == 0};
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::size_t hint_ = 1;
  bool was_output_full_ = false;
};

class Utf16 {
 public:
  Step decode(std::string_view from, std::span<char> into) {
    const std::size_t taken = reader_.append(from.substr(0, into.size() + 4), text_);
    const std::size_t given = text_.copy(into.data(), into.size());
    text_.erase(0, given);
    return {taken, given, true};
  }

 private:
  Utf16Reader reader_;
  std::string text_;
};

}  // namespace

bool add_decoder(std::unique_ptr<ByteStream>& stream, std::string_view head) {
  // pzstd begins with a skippable frame, whose magic number is 0x184d2a5?.
  const bool is_skippable_frame =
      head.size() >= 4 && (head[0] & 0xf0) == 0x50 && head.substr(1, 3) == "\x2a\x4d\x18";
  if (head.starts_with("\x28\xb5\x2f\xfd") || is_skippable_frame) {
    stream = std::make_unique<Decoder<Zstd>>("zstd", head, std::move(stream));
  } else if (head.starts_with("\x1f\x8b")) {
    stream = std::make_unique<Decoder<Repeated<Gzip>>>("gzip", head, std::move(stream));
  } else if (head.starts_with("\3757zX")) {
    stream = std::make_unique<Decoder<Repeated<Xz>>>("xz", head, std::move(stream));
  } else if (head.size() >= 4 && head.starts_with("BZh") && is_digit(head[3])) {
    stream = std::make_unique<Decoder<Repeated<Bzip2>>>("bzip2", head, std::move(stream));
  } else if (head.starts_with("\x04\x22\x4d\x18")) {
    stream = std::make_unique<Decoder<Repeated<Lz4>>>("lz4", head, std::move(stream));
  } else if (has_utf16_mark(head)) {
    stream = std::make_unique<Decoder<Utf16>>("UTF-16", head, std::move(stream));
  } else {
    return false;
  }
  return true;
}

}  // namespace dtq
