#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/recording/section.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::recording {

struct Section : SectionHeader {
  std::uint64_t offset = 0;
};

// Walks over a file's sections. Of a regular file it reads only the blocks that are asked for.
class SectionReader {
 public:
  // Throws Error if the file's version is not known.
  explicit SectionReader(Input input);

  // The next section that is all there, or nothing once the `end` section or the input's end has
  // been reached. What it has to pass over goes to `report`.
  std::optional<Section> next(TraceReport& report);

  // The same, only if that is a chunk and there is nothing to report. Not for a stream.
  std::optional<Section> next_if_chunk();

  // These throw Malformed. Of a stream they give only the latest section. Of a file, any thread may
  // get a block.
  std::string head(const Section& section);
  std::string stored_block(const Section& section, std::uint32_t offset_in_tail,
                           const BlockInfo& block);

  // Not for a stream.
  void rewind() { next_offset_ = preamble_size; }
  const Input& input() const { return input_; }

 private:
  // Short at the end of the content.
  std::string read(std::uint64_t offset, std::size_t size);
  void move_to(std::uint64_t offset);
  void find_marker();
  bool is_whole(const SectionHeader& header);
  void add_loss(TraceReport& report, Loss kind, std::string_view cause) const;

  Input input_;
  BlockUnpacker unpacker_;
  std::uint64_t next_offset_ = preamble_size;
};

}  // namespace dtq::recording
