#include "runtime/trace/formats/recording/section.h"

#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::recording {
namespace {

constexpr std::uint32_t essential_flag = 1;

}  // namespace

std::string file_preamble() {
  std::string out(file_magic);
  put_fixed(out, format_version, sizeof(format_version));
  return out;
}

void put_section(std::string& out, BlockPacker& packer, SectionKind kind, bool is_essential,
                 std::string_view head, std::string_view tail) {
  std::string stored;
  const BlockInfo block = packer.pack(head, stored);
  std::string header(section_marker);
  put_fixed(header, static_cast<std::uint32_t>(kind), 2);
  put_fixed(header, is_essential ? essential_flag : 0, 2);
  put_fixed(header, block.stored_size, 4);
  put_fixed(header, block.size, 4);
  put_fixed(header, block.checksum, 4);
  put_fixed(header, static_cast<std::uint32_t>(tail.size()), 4);
  put_fixed(header, checksum_of(header), 4);
  out.append(header).append(stored).append(tail);
}

std::optional<SectionHeader> parse_section_header(std::string_view bytes) {
  if (bytes.size() < section_header_size || !bytes.starts_with(section_marker)) {
    return std::nullopt;
  }
  ByteReader in(bytes.substr(section_marker.size()));
  const SectionHeader header = {.kind = static_cast<SectionKind>(in.fixed(2)),
                                .is_essential = (in.fixed(2) & essential_flag) != 0,
                                .head = {in.fixed(4), in.fixed(4), in.fixed(4)},
                                .tail_size = in.fixed(4)};
  const bool is_sound = has_checksum(bytes.substr(0, section_header_size - 4), in.fixed(4)) &&
                        header.head.stored_size <= max_section_bytes &&
                        header.tail_size <= max_section_bytes;
  return is_sound ? std::optional(header) : std::nullopt;
}

}  // namespace dtq::recording
