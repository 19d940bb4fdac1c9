#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/whole_lines.h"
#include "runtime/trace/formats/kernel/event_packer.h"
#include "runtime/trace/formats/perf_script/line_syntax.h"

namespace dtq::perf_script {

// What another thread can make of a block of lines, each taken by itself.
class DecodedLines {
 public:
  struct Sample {
    // What `line` points into.
    std::string_view text;
    SampleLine line;
    kernel::PackedEvent packed;
  };

  // A frame that is not inlined, as it goes into a stack.
  struct PlainFrame {
    std::uint64_t address;
    bool is_in_kernel;
    std::string_view text;
  };

  void prepare(const kernel::EventText& tracepoints) { packer_.prepare(tracepoints); }
  void decode(const WholeLines& lines);

  // Null, or nothing, if the line is not known to be one.
  const Sample* sample(std::size_t line) const {
    return places_[line].type == Type::sample ? &samples_[places_[line].index] : nullptr;
  }
  std::optional<PlainFrame> frame(std::size_t line) const;
  std::string_view payloads() const { return packer_.payloads(); }

 private:
  enum class Type : std::uint8_t { other, sample, frame };

  struct Place {
    Type type = Type::other;
    std::uint32_t index = 0;
  };

  struct StoredFrame {
    std::uint64_t address;
    bool is_in_kernel;
    std::uint32_t text_start;
    std::uint32_t text_size;
  };

  Place decode_frame(std::string_view line);
  Place decode_sample(std::string_view line);

  kernel::EventPacker packer_;
  std::vector<Place> places_;
  std::vector<Sample> samples_;
  std::vector<StoredFrame> frames_;
  std::string frame_texts_;
};

}  // namespace dtq::perf_script
