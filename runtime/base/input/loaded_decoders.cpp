// xz, bzip2 and lz4, whose libraries are loaded when they are needed.
//
// libarchive would serve for all, but it gives nothing until it has filled a buffer. So it holds
// back the events of a pipe, and of a file that lacks its last two bytes it loses over 64 KiB.
#include <bzlib.h>
#include <lz4frame.h>
#include <lzma.h>

#include <algorithm>
#include <cstdint>
#include <new>

#include "runtime/base/input/decoder.h"
#include "runtime/base/shared_library.h"

namespace dtq {
namespace {

// Its library ends at the end of a stream, which another may follow.
template <typename Unpacker>
class StreamsDecoder final : public Decoder {
 public:
  StreamsDecoder(std::string head, std::unique_ptr<ByteStream> from)
      : Decoder(std::move(head), std::move(from), Unpacker::name) {}

 private:
  Step decode(std::string_view from, std::span<char> into) override {
    if (!unpacker_) {
      // NULs may pad a stream.
      const std::size_t zeros = std::min(from.find_first_not_of('\0'), from.size());
      if (zeros > 0 || from.empty()) {
        return {zeros, 0};
      }
      unpacker_.emplace();
    }
    Step step = {from.size(), into.size()};
    const std::optional<bool> has_ended =
        unpacker_->unpack(from.data(), step.taken, into.data(), step.given);
    if (!has_ended) {
      fail("is corrupt");
    } else if (*has_ended) {
      unpacker_.reset();
    }
    return step;
  }

  bool is_complete() const override { return !unpacker_; }

  std::optional<Unpacker> unpacker_;
};

// Each unpack() changes the two sizes to how much it took and gave. It says whether the stream has
// ended, or nothing if that is corrupt.

class Xz {
 public:
  static constexpr std::string_view name = "xz";

  Xz() {
    constexpr std::uint64_t most_memory = std::uint64_t{2} << 30;
    if (lzma_stream_decoder(&state_, most_memory, 0) != LZMA_OK) {
      throw std::bad_alloc();
    }
  }
  ~Xz() { lzma_end(&state_); }

  std::optional<bool> unpack(const char* from, std::size_t& taken, char* into, std::size_t& given) {
    state_.next_in = reinterpret_cast<const std::uint8_t*>(from);
    state_.avail_in = taken;
    state_.next_out = reinterpret_cast<std::uint8_t*>(into);
    state_.avail_out = given;
    const lzma_ret status = lzma_code(&state_, LZMA_RUN);
    taken -= state_.avail_in;
    given -= state_.avail_out;
    const bool is_sound =
        status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR;
    return is_sound ? std::optional(status == LZMA_STREAM_END) : std::nullopt;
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
  static constexpr std::string_view name = "bzip2";

  Bzip2() {
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) {
      throw std::bad_alloc();
    }
  }
  ~Bzip2() { BZ2_bzDecompressEnd(&state_); }

  std::optional<bool> unpack(const char* from, std::size_t& taken, char* into, std::size_t& given) {
    state_.next_in = const_cast<char*>(from);
    state_.avail_in = taken;
    state_.next_out = into;
    state_.avail_out = given;
    const int status = BZ2_bzDecompress(&state_);
    taken -= state_.avail_in;
    given -= state_.avail_out;
    return status >= 0 ? std::optional(status == BZ_STREAM_END) : std::nullopt;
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
  static constexpr std::string_view name = "lz4";

  Lz4() {
    if (LZ4F_isError(LZ4F_createDecompressionContext(&state_, LZ4F_VERSION)) != 0) {
      throw std::bad_alloc();
    }
  }
  ~Lz4() { LZ4F_freeDecompressionContext(state_); }

  std::optional<bool> unpack(const char* from, std::size_t& taken, char* into,
                             std::size_t& given) const {
    const std::size_t status = LZ4F_decompress(state_, into, &given, from, &taken, nullptr);
    return LZ4F_isError(status) == 0 ? std::optional(status == 0) : std::nullopt;
  }

  SharedLibrary library{"liblz4.so.1", "liblz4-1"};
  DTQ_FUNCTION_FROM(library, LZ4F_createDecompressionContext);
  DTQ_FUNCTION_FROM(library, LZ4F_decompress);
  DTQ_FUNCTION_FROM(library, LZ4F_freeDecompressionContext);
  DTQ_FUNCTION_FROM(library, LZ4F_isError);

 private:
  LZ4F_dctx* state_ = nullptr;
};

}  // namespace

std::unique_ptr<ByteStream> decode_xz(std::string head, std::unique_ptr<ByteStream> from) {
  return std::make_unique<StreamsDecoder<Xz>>(std::move(head), std::move(from));
}

std::unique_ptr<ByteStream> decode_bzip2(std::string head, std::unique_ptr<ByteStream> from) {
  return std::make_unique<StreamsDecoder<Bzip2>>(std::move(head), std::move(from));
}

std::unique_ptr<ByteStream> decode_lz4(std::string head, std::unique_ptr<ByteStream> from) {
  return std::make_unique<StreamsDecoder<Lz4>>(std::move(head), std::move(from));
}

}  // namespace dtq
