#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace dtq {

// A script's text, and the way back from an offset to the file and line that the user wrote, which
// `#line` directives and the preprocessor's markers may shift.
class SourceFile {
 public:
  SourceFile(std::string name, std::string text);

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }

  struct Position {
    std::string_view file;
    std::size_t line;
    // In characters, from 1.
    std::size_t column;
    std::string_view line_text;
    std::size_t offset_in_line;
  };
  Position position(std::size_t offset) const;

 private:
  struct Line {
    std::size_t offset;
    std::size_t length;
    bool is_ascii;
    std::size_t number;
    std::size_t file;
  };

  std::string name_;
  std::string text_;
  std::vector<std::string> files_;
  std::vector<Line> lines_;
};

// A stretch of a SourceFile, which outlives it.
struct Location {
  const SourceFile* file = nullptr;
  std::size_t offset = 0;
  std::size_t length = 0;

  std::string_view text() const { return std::string_view(file->text()).substr(offset, length); }
  Location through(const Location& last) const {
    return {file, offset, last.offset + last.length - offset};
  }
};

std::size_t count_characters(std::string_view utf8);

}  // namespace dtq
