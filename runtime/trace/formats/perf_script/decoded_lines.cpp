#include "runtime/trace/formats/perf_script/decoded_lines.h"

#include "runtime/trace/formats/kernel/frames.h"
#include "runtime/trace/formats/kernel/text_reader.h"

namespace dtq::perf_script {

void DecodedLines::decode(const WholeLines& lines) {
  places_.clear();
  samples_.clear();
  frames_.clear();
  frame_texts_.clear();
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string_view line = kernel::TextReader::text_of(lines[index]).value_or("");
    places_.push_back(line.starts_with('\t') ? decode_frame(line) : decode_sample(line));
  }
}

DecodedLines::Place DecodedLines::decode_frame(std::string_view line) {
  const std::optional<Frame> frame = parse_frame(line);
  if (!frame || frame->is_inlined) {
    return {};
  }
  const auto start = static_cast<std::uint32_t>(frame_texts_.size());
  kernel::append_frame(frame_texts_, frame->module(), frame->symbol, frame->address);
  frames_.push_back({frame->address, frame->is_in_kernel(), start,
                     static_cast<std::uint32_t>(frame_texts_.size() - start)});
  return {Type::frame, static_cast<std::uint32_t>(frames_.size() - 1)};
}

DecodedLines::Place DecodedLines::decode_sample(std::string_view line) {
  const std::optional<SampleLine> sample = parse_sample_line(line);
  if (!sample) {
    return {};
  }
  samples_.push_back({line, *sample, packer_.pack(sample->name, tracepoint_text(sample->rest))});
  return {Type::sample, static_cast<std::uint32_t>(samples_.size() - 1)};
}

std::optional<DecodedLines::PlainFrame> DecodedLines::frame(std::size_t line) const {
  if (places_[line].type != Type::frame) {
    return std::nullopt;
  }
  const StoredFrame& frame = frames_[places_[line].index];
  return PlainFrame{frame.address, frame.is_in_kernel,
                    std::string_view(frame_texts_).substr(frame.text_start, frame.text_size)};
}

}  // namespace dtq::perf_script
