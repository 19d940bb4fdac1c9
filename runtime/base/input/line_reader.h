#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/base/input/input.h"
#include "runtime/base/input/scanning.h"

namespace dtq {

struct Line {
  // Without the line end, which is LF or CRLF.
  std::string_view text;
  // From 1.
  std::uint64_t number = 0;
  // False for a last line that stops without a line end.
  bool is_terminated = true;
  // The line is longer than LineReader::max_length. Its text is left out.
  bool is_too_long = false;
};

// Cuts an Input into lines without copying them.
class LineReader {
 public:
  static constexpr std::size_t max_length = std::size_t{16} << 20;

  explicit LineReader(Input& input) : input_(&input) {}

  // The line's text lasts until the next call. Says `pending` as Input::await_more() does.
  ReadStatus next(Line& line) {
    const std::size_t end = input_->window().find('\n', searched());
    if (end > max_length || is_skipping_) [[unlikely]] {
      return next_slowly(line);
    }
    take(end, true, line);
    return ReadStatus::ready;
  }

 private:
  ReadStatus next_slowly(Line& line);

  // This much of the window is known to hold no line end.
  std::size_t searched() const {
    return searched_until_ - std::min(searched_until_, input_->offset());
  }

  void take(std::size_t length, bool is_terminated, Line& line) {
    line = {input_->window().substr(0, length), input_->count_lines(1), is_terminated};
    if (line.text.ends_with('\r')) {
      line.text.remove_suffix(1);
    }
    input_->consume(is_terminated ? length + 1 : length);
  }

  Input* input_;
  std::uint64_t searched_until_ = 0;
  // The start of the current line has been dropped for its length.
  bool is_skipping_ = false;
};

}  // namespace dtq
