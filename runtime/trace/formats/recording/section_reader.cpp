#include "runtime/trace/formats/recording/section_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::recording {

SectionReader::SectionReader(Input input) : input_(std::move(input)) {
  const std::string preamble = read(0, preamble_size);
  if (preamble.size() < preamble_size) {
    throw Error(fmt::format("{} is a recording that ends before it holds anything", input_.name()));
  }
  const std::uint32_t version =
      ByteReader(std::string_view(preamble).substr(file_magic.size())).fixed(4);
  if (version != format_version) {
    throw Error(fmt::format(
        "{} is a recording of version {}, and this dtq reads only version {}; use a later dtq",
        input_.name(), version, format_version));
  }
}

std::string SectionReader::read(std::uint64_t offset, std::size_t size) {
  if (!input_.is_stream()) {
    return input_.read_at(offset, size);
  }
  const std::size_t start = offset - input_.offset();
  input_.fill(start + size);
  return std::string(input_.window().substr(std::min(start, input_.window().size()), size));
}

void SectionReader::move_to(std::uint64_t offset) {
  next_offset_ = offset;
  if (input_.is_stream()) {
    input_.skip(offset - input_.offset());
  }
}

void SectionReader::find_marker() {
  constexpr std::size_t step = 4096;
  move_to(next_offset_ + 1);
  while (true) {
    const std::string bytes = read(next_offset_, step + section_marker.size() - 1);
    const std::size_t distance = std::min({bytes.find(section_marker), bytes.size(), step});
    move_to(next_offset_ + distance);
    if (distance < step) {
      return;
    }
  }
}

void SectionReader::add_loss(TraceReport& report, Loss kind, std::string_view cause) const {
  if (!input_.was_stopped()) {
    report.add_loss(kind, input_.name(), fmt::format("byte {}", next_offset_), cause, 0);
  }
}

bool SectionReader::is_whole(const SectionHeader& header) {
  return !read(next_offset_ + header.total_size() - 1, 1).empty();
}

std::optional<Section> SectionReader::next_if_chunk() {
  const std::optional<SectionHeader> header =
      parse_section_header(read(next_offset_, section_header_size));
  if (!header || header->kind != SectionKind::chunk || !is_whole(*header)) {
    return std::nullopt;
  }
  return Section{*header, std::exchange(next_offset_, next_offset_ + header->total_size())};
}

std::optional<Section> SectionReader::next(TraceReport& report) {
  move_to(next_offset_);
  std::string bytes = read(next_offset_, section_header_size);
  while (bytes.size() == section_header_size && !parse_section_header(bytes)) {
    add_loss(report, Loss::records_damaged, "a section's header is damaged");
    find_marker();
    bytes = read(next_offset_, section_header_size);
  }
  const std::optional<SectionHeader> header = parse_section_header(bytes);
  if (!header || !is_whole(*header)) {
    add_loss(report, Loss::input_truncated,
             "the recording has no end: its recorder was killed, ran out of room or still runs");
    return std::nullopt;
  }
  const Section section = {*header, next_offset_};
  next_offset_ += header->total_size();
  if (header->kind != SectionKind::end) {
    return section;
  }
  if (!read(next_offset_, 1).empty()) {
    add_loss(report, Loss::records_damaged,
             "more follows the recording's end (to join recordings, give -r for each)");
  }
  return std::nullopt;
}

std::string SectionReader::head(const Section& section) {
  return unpacker_.unpack(section.head,
                          read(section.offset + section_header_size, section.head.stored_size));
}

std::string SectionReader::stored_block(const Section& section, std::uint32_t offset_in_tail,
                                        const BlockInfo& block) {
  if (std::uint64_t{offset_in_tail} + block.stored_size > section.tail_size) {
    malformed("a block lies outside its section");
  }
  const std::uint64_t tail = section.offset + section_header_size + section.head.stored_size;
  return read(tail + offset_in_tail, block.stored_size);
}

}  // namespace dtq::recording
