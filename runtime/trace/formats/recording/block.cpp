#include "runtime/trace/formats/recording/block.h"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <new>

#include "runtime/base/error.h"
#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::recording {
namespace {

// Every change that a fuzzer made would otherwise end at a checksum.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr bool trusts_checksums = true;
#else
constexpr bool trusts_checksums = false;
#endif

}  // namespace

std::uint32_t checksum_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

bool has_checksum(std::string_view bytes, std::uint32_t checksum) {
  return trusts_checksums || checksum_of(bytes) == checksum;
}

BlockPacker::BlockPacker(int level) : level_(level), context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!context_) {
    throw std::bad_alloc();
  }
}

BlockInfo BlockPacker::pack(std::string_view content, std::string& out) {
  if (content.size() > max_section_bytes) {
    throw Error(fmt::format("an event is too large for a recording, whose limit is {} MB",
                            max_section_bytes >> 20));
  }
  const std::size_t start = out.size();
  std::size_t packed = content.size();
  if (level_ > 0) {
    out.resize(start + ZSTD_compressBound(content.size()));
    packed = ZSTD_compressCCtx(context_.get(), out.data() + start, out.size() - start,
                               content.data(), content.size(), level_);
  }
  if (ZSTD_isError(packed) != 0 || packed >= content.size()) {
    out.resize(start);
    out += content;
  } else {
    out.resize(start + packed);
  }
  const std::string_view stored = std::string_view(out).substr(start);
  return {static_cast<std::uint32_t>(stored.size()), static_cast<std::uint32_t>(content.size()),
          checksum_of(stored)};
}

BlockUnpacker::BlockUnpacker() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) {
    throw std::bad_alloc();
  }
}

std::string BlockUnpacker::unpack(const BlockInfo& block, std::string stored) {
  if (stored.size() != block.stored_size || !has_checksum(stored, block.checksum)) {
    malformed("a checksum is wrong");
  }
  if (block.stored_size == block.size) {
    return stored;
  }
  if (block.size > max_section_bytes ||
      ZSTD_getFrameContentSize(stored.data(), stored.size()) != block.size) {
    malformed("a block has the wrong size");
  }
  std::string content(block.size, '\0');
  if (ZSTD_decompressDCtx(context_.get(), content.data(), content.size(), stored.data(),
                          stored.size()) != content.size()) {
    malformed("a block cannot be unpacked");
  }
  return content;
}

}  // namespace dtq::recording
