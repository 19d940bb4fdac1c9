#include "compiler/source/source_file.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

namespace dtq {
namespace {

struct LineMarker {
  std::size_t number = 0;
  std::string_view file;
};

// `# 12 "file"` or `#line 12 "file"`; the file may be left out.
std::optional<LineMarker> parse_line_marker(std::string_view line) {
  if (!line.starts_with("# ") && !line.starts_with("#line ")) {
    return std::nullopt;
  }
  line.remove_prefix(line.find(' ') + 1);
  LineMarker marker;
  if (std::from_chars(line.data(), line.data() + line.size(), marker.number).ec != std::errc()) {
    return std::nullopt;
  }
  const std::size_t open = line.find('"');
  if (const std::size_t close = line.rfind('"'); open != close) {
    marker.file = line.substr(open + 1, close - open - 1);
  }
  return marker;
}

std::string_view line_at(std::string_view text, std::size_t offset) {
  return text.substr(offset, text.find('\n', offset) - offset);
}

}  // namespace

SourceFile::SourceFile(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)), files_{name_} {
  std::size_t number = 1;
  for (std::size_t offset = 0; offset <= text_.size();) {
    const std::string_view line = line_at(text_, offset);
    lines_.push_back(
        {offset, line.size(), count_characters(line) == line.size(), number++, files_.size() - 1});
    if (const std::optional<LineMarker> marker = parse_line_marker(line)) {
      number = marker->number;
      if (!marker->file.empty()) {
        files_.emplace_back(marker->file);
      }
    }
    offset += line.size() + 1;
  }
}

SourceFile::Position SourceFile::position(std::size_t offset) const {
  const Line& line = *(std::ranges::upper_bound(lines_, offset, {}, &Line::offset) - 1);
  const std::string_view text = std::string_view(text_).substr(line.offset, line.length);
  const std::size_t within = std::min(offset - line.offset, text.size());
  const std::size_t before = line.is_ascii ? within : count_characters(text.substr(0, within));
  return {files_[line.file], line.number, before + 1, text, within};
}

std::size_t count_characters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace dtq
