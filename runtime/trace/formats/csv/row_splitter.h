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

  // Splits the row that begins the text, and looks for the cells of some more. `is_all` says that
  // no more text will follow. Input::padding bytes after it must be readable.
  Outcome split(std::string_view text, bool is_all);

  // Goes on to the next row, if that was found too. Such a row is one whole line. The text must
  // begin with it, but may have moved.
  [[gnu::always_inline]] bool split_next(std::string_view text) {
    if (next_row_ >= row_count_) [[unlikely]] {
      return false;
    }
    forget_cells();
    text_ = text;
    cells_ = &ends_[rows_[next_row_ - 1]];
    start_ = cells_[0] + 1;
    width_ = rows_[next_row_] - rows_[next_row_ - 1];
    ++next_row_;
    end_row(end_of(width_ - 1));
    return true;
  }

  std::size_t width() const { return width_; }
  // It lasts until the next split.
  [[gnu::always_inline]] std::string_view cell(std::size_t index) {
    const std::string_view raw(text_.data() + start_of(index),
                               cells_[index + 1] - cells_[index] - 1);
    const auto is_plain = [](unsigned char c) { return c > '"'; };
    return raw.empty() || (is_plain(raw.front()) && is_plain(raw.back())) ? raw
                                                                          : unwrapped(raw, index);
  }
  // The cells up to the last that is not empty.
  std::size_t filled_width();
  // With the line end.
  std::size_t length() const { return length_; }
  // Of a row from split().
  std::size_t line_count() const { return line_count_; }

 private:
  // Enough for so many rows that the search runs at its full speed, but stays in the first cache.
  static constexpr std::size_t usual_room = 1024;

  bool is_padding(char c) const { return is_blank(c) && c != delimiter_; }
  std::uint32_t start_of(std::size_t index) const { return cells_[index] + 1 - start_; }
  std::uint32_t end_of(std::size_t index) const { return cells_[index + 1] - start_; }
  std::string_view unwrapped(std::string_view cell, std::size_t index);
  std::size_t after_padding(std::size_t at) const;
  Outcome find_odd_end(std::size_t& at, bool is_all);
  Outcome end_first_row(std::size_t at, bool may_span_lines, Outcome outcome);

  void forget_cells() {
    if (has_odd_cells_) [[unlikely]] {
      has_odd_cells_ = false;
      literal_cells_.clear();
      unquoted_.clear();
    }
  }

  // The LF of a CRLF has been found as a row of its own, unless it has yet to arrive. It then makes
  // an empty row, which does no harm.
  [[gnu::always_inline]] void end_row(std::size_t at) {
    length_ = at + 1;
    if (text_[at] == '\r' && length_ < text_.size() && text_[length_] == '\n') {
      ++length_;
      ++next_row_;
    }
  }

  char delimiter_;
  std::string_view text_;
  // Where each cell ends in the text that split() was given, after a first that is -1.
  std::vector<std::uint32_t> ends_ = std::vector<std::uint32_t>(usual_room, ~0U);
  // The place in `ends_` of each row's last cell.
  std::vector<std::uint32_t> rows_ = std::vector<std::uint32_t>(usual_room);
  std::size_t row_count_ = 0;
  std::size_t next_row_ = 0;

  // The rest is about the row at hand. This is the end of the cell before its first.
  const std::uint32_t* cells_ = nullptr;
  std::uint32_t start_ = 0;
  std::size_t width_ = 0;
  std::size_t length_ = 0;
  std::size_t line_count_ = 0;
  bool has_odd_cells_ = false;
  // Those that begin with a quote which is part of their text.
  std::vector<std::size_t> literal_cells_;
  std::deque<std::string> unquoted_;
};

}  // namespace dtq::csv
