#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/base/input/input.h"

namespace dtq {

enum class ReadStatus : std::uint8_t {
  ready,
  // A pipe has no more for now. Asking again waits for its writer.
  pending,
  ended,
};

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

  // The line's text lasts until the next call. Says `pending` once before each wait, so that the
  // caller can first hand over what it has.
  ReadStatus next(Line& line) {
    const std::size_t end = input_->window().find('\n', searched_);
    if (end > max_length || searched_ != 0 || is_skipping_) [[unlikely]] {
      return next_slowly(line);
    }
    take(end, true, line);
    return ReadStatus::ready;
  }

  // For a caller who knows that the window begins with a whole line of this length.
  void take_known(std::size_t length, Line& line) { take(length, true, line); }
  // The same, where only the line's number is of use.
  std::uint64_t skip_known(std::size_t length) {
    input_->consume(length + 1);
    return ++count_;
  }

 private:
  ReadStatus next_slowly(Line& line);

  void take(std::size_t length, bool is_terminated, Line& line) {
    line = {input_->window().substr(0, length), ++count_, is_terminated};
    if (line.text.ends_with('\r')) {
      line.text.remove_suffix(1);
    }
    input_->consume(is_terminated ? length + 1 : length);
  }

  Input* input_;
  std::uint64_t count_ = 0;
  // This much of the window is known to hold no line end.
  std::size_t searched_ = 0;
  // The start of the current line has been dropped for its length.
  bool is_skipping_ = false;
  bool has_said_pending_ = false;
};

}  // namespace dtq
