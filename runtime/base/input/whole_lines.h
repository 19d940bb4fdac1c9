#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace dtq {

// The lines between the first and the last line end of a text.
class WholeLines {
 public:
  // Input::padding bytes after the text must be readable.
  void find_in(std::string_view text);

  std::size_t size() const { return size_; }
  // Without the line end, which is LF or CRLF.
  std::string_view operator[](std::size_t line) const {
    const std::string_view text(text_ + starts_[line], length(line));
    return text.ends_with('\r') ? text.substr(0, text.size() - 1) : text;
  }
  std::string_view with_line_end(std::size_t line) const {
    return {text_ + starts_[line], length(line) + 1};
  }

  // In the text.
  std::uint32_t start(std::size_t line) const { return starts_[line]; }
  // Up to the LF.
  std::uint32_t length(std::size_t line) const { return starts_[line + 1] - starts_[line] - 1; }

 private:
  const char* text_ = nullptr;
  std::size_t size_ = 0;
  // The place after each LF, and then spare room.
  std::vector<std::uint32_t> starts_;
};

}  // namespace dtq
