#include "runtime/trace/formats/strace/event_queue.h"

#include <algorithm>

namespace dtq::strace {

CallText* EventQueue::make_text() {
  if (free_texts_.empty()) {
    free_texts_.push_back(&texts_.emplace_back());
  }
  CallText* text = free_texts_.back();
  free_texts_.pop_back();
  text->is_complete = false;
  text->is_awaited = false;
  text->awaits_stack = false;
  text->child = 0;
  text->serial = texts_made_++;
  return text;
}

void EventQueue::append_text(CallText& text, std::string_view more) {
  text.arguments += more;
  text_bytes_ += more.size();
}

void EventQueue::append_frame(CallText& text, std::string_view frame) {
  text.stack += frame;
  text_bytes_ += frame.size();
}

void EventQueue::recycle(CallText& text) {
  constexpr std::size_t max_kept_capacity = 256;
  text_bytes_ -= text.arguments.size() + text.stack.size();
  text.serial = ~text.serial;
  if (!text.stack.empty()) {
    std::string().swap(text.stack);
  }
  text.arguments.clear();
  if (text.arguments.capacity() > max_kept_capacity) {
    text.arguments.shrink_to_fit();
  }
  free_texts_.push_back(&text);
}

void EventQueue::grow() {
  std::ranges::rotate(events_, events_.begin() + static_cast<std::ptrdiff_t>(first_));
  events_.resize(2 * events_.size());
  mask_ = events_.size() - 1;
  first_ = 0;
}

// Among events of one time, the log's order holds.
void EventQueue::move_last_into_place() {
  const Event event = at(size_ - 1);
  std::size_t place = size_ - 1;
  for (; place > 0 && at(place - 1).time > event.time; --place) {
    at(place) = at(place - 1);
  }
  at(place) = event;
}

}  // namespace dtq::strace
