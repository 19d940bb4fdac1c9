#include "runtime/base/input/line_reader.h"

#include <utility>

namespace dtq {

ReadStatus LineReader::next_slowly(Line& line) {
  std::size_t end = input_->window().find('\n', searched());
  while (end == std::string_view::npos) {
    if (input_->window().size() > max_length) {
      input_->consume(input_->window().size());
      is_skipping_ = true;
    }
    searched_until_ = input_->offset() + input_->window().size();
    const ReadStatus status = input_->await_more();
    if (status == ReadStatus::pending) {
      return status;
    }
    if (status == ReadStatus::ended) {
      break;
    }
    end = input_->window().find('\n', searched());
  }
  const bool is_terminated = end != std::string_view::npos;
  const std::size_t length = is_terminated ? end : input_->window().size();
  if (!is_terminated && length == 0 && !is_skipping_) {
    return ReadStatus::ended;
  }
  take(length, is_terminated, line);
  if (std::exchange(is_skipping_, false) || length > max_length) {
    line.text = {};
    line.is_too_long = true;
  }
  return ReadStatus::ready;
}

}  // namespace dtq
