// A block is the unit that is compressed, checked and read.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace dtq::recording {

// No section holds more, packed or unpacked.
inline constexpr std::uint32_t max_section_bytes = std::uint32_t{1} << 28;

struct BlockInfo {
  // Equal to `size` if the block is not compressed.
  std::uint32_t stored_size = 0;
  std::uint32_t size = 0;
  // Of the stored bytes.
  std::uint32_t checksum = 0;
};

std::uint32_t checksum_of(std::string_view bytes);
bool has_checksum(std::string_view bytes, std::uint32_t checksum);

class BlockPacker {
 public:
  // `level` is zstd's, or 0 for no compression.
  explicit BlockPacker(int level);

  // Appends the stored form. Throws Error if there is too much content.
  BlockInfo pack(std::string_view content, std::string& out);

 private:
  int level_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
};

class BlockUnpacker {
 public:
  BlockUnpacker();

  // Throws Malformed.
  std::string unpack(const BlockInfo& block, std::string stored);

 private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
};

}  // namespace dtq::recording
