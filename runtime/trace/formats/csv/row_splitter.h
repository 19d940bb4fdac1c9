#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dtq::csv {

// Cuts text into rows and cells as RFC 4180 has it, but with any delimiter and any line end, and
// with spaces around a cell left out.
class RowSplitter {
 public:
  enum class Outcome : std::uint8_t {
    row,
    // The text ends too soon to tell.
    needs_more,
    // A quote is never closed. What was taken is its line.
    open_quote,
  };

  explicit RowSplitter(char delimiter) : delimiter_(delimiter) {}

  // Splits the row that begins the text. `is_all` says that no more text will follow.
  Outcome split(std::string_view text, bool is_all);

  // These last until the next split.
  std::span<const std::string_view> cells() const { return cells_; }
  // The cells up to the last that is not empty.
  std::size_t filled_width() const;
  // With the line end.
  std::size_t length() const { return at_; }
  std::size_t line_count() const { return line_count_; }

 private:
  bool is_padding(char c) const { return (c == ' ' || c == '\t') && c != delimiter_; }
  // Of a byte, or of each in a vector.
  auto ends_cell(auto bytes) const {
    return bytes == static_cast<std::int8_t>(delimiter_) || bytes == '\n' || bytes == '\r';
  }
  void skip_padding(std::string_view text);
  void take_plain(std::string_view text);
  Outcome take_quoted(std::string_view text, bool is_all);
  std::string_view without_doubled_quotes(std::string_view text);
  void take_line_end(std::string_view text);

  char delimiter_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
  std::size_t at_ = 0;
  std::size_t line_count_ = 0;
};

}  // namespace dtq::csv
