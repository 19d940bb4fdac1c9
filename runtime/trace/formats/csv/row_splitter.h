#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/scanning.h"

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
  // Input::padding bytes after it must be readable.
  Outcome split(std::string_view text, bool is_all);

  std::size_t width() const { return width_; }
  // It lasts until the next split.
  [[gnu::always_inline]] std::string_view cell(std::size_t index) {
    const std::string_view raw(text_.data() + start_of(index), text_.data() + ends_[index + 1]);
    const auto is_plain = [](unsigned char c) { return c > '"'; };
    return raw.empty() || (is_plain(raw.front()) && is_plain(raw.back())) ? raw
                                                                          : unwrapped(raw, index);
  }
  // The cells up to the last that is not empty.
  std::size_t filled_width();
  // With the line end.
  std::size_t length() const { return length_; }
  std::size_t line_count() const { return line_count_; }

 private:
  static constexpr std::size_t least_room = 128;

  bool is_padding(char c) const { return is_blank(c) && c != delimiter_; }
  std::uint32_t start_of(std::size_t index) const { return ends_[index] + 1; }
  std::string_view unwrapped(std::string_view cell, std::size_t index);
  std::size_t after_padding(std::size_t at) const;
  Outcome find_odd_end(std::size_t& at, bool is_all);
  Outcome end_row(std::size_t at, bool may_span_lines, Outcome outcome);

  char delimiter_;
  std::string_view text_;
  // Where each cell ends, after a first that is -1.
  std::vector<std::uint32_t> ends_ = std::vector<std::uint32_t>(2 * least_room, ~0U);
  std::size_t width_ = 0;
  // Those that begin with a quote which is part of their text.
  std::vector<std::size_t> literal_cells_;
  std::deque<std::string> unquoted_;
  std::size_t length_ = 0;
  std::size_t line_count_ = 0;
};

}  // namespace dtq::csv
