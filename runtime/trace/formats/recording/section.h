// A .dtq file is a preamble and then sections. Each has a header, a block that is its head, and a
// tail of further blocks, which its head describes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/trace/formats/recording/block.h"

namespace dtq::recording {

// As in PNG, it shows a transfer that has changed line ends or dropped the eighth bit.
inline constexpr std::string_view file_magic = "\211DTQ\r\n\032\n";
inline constexpr std::uint32_t format_version = 1;
inline constexpr std::size_t preamble_size = file_magic.size() + sizeof(format_version);

// Where a reader picks up again after damage.
inline constexpr std::string_view section_marker = "\327SEC";
inline constexpr std::size_t section_header_size = 28;

// NOLINTNEXTLINE(performance-enum-size): the file has 16 bits for it
enum class SectionKind : std::uint16_t { facts = 1, probes, chunk, symbols, report, end, doubles };

struct SectionHeader {
  SectionKind kind = SectionKind::facts;
  // Whether a reader that does not know the kind must refuse the file, or may pass over it.
  bool is_essential = false;
  BlockInfo head = {};
  std::uint32_t tail_size = 0;

  std::uint64_t total_size() const {
    return section_header_size + std::uint64_t{head.stored_size} + tail_size;
  }
};

std::string file_preamble();

// Appends a whole section. `tail` is already packed.
void put_section(std::string& out, BlockPacker& packer, SectionKind kind, bool is_essential,
                 std::string_view head, std::string_view tail = {});

// Nothing unless the bytes begin with a whole header.
std::optional<SectionHeader> parse_section_header(std::string_view bytes);

}  // namespace dtq::recording
