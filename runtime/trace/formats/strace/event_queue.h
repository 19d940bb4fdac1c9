// A log's lines are not quite its events. One line can be an entry and a later return, a return
// can belong before the line that tells of it, and an entry's last arguments are not printed
// until the return. So events wait here, in time order, until what follows cannot change them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/formats/strace/call_table.h"

namespace dtq::strace {

// What is kept of a call whose arguments or stack are needed. Its entry and its end share it. A
// signal and an exit have one for the stack.
struct CallText {
  std::string arguments;
  std::string stack;
  // What -y adds to the result, if that is wanted.
  std::string shown_result;
  bool is_complete = false;
  // The entry is to wait for the call's second line.
  bool is_awaited = false;
  // Likewise for the frames that follow that line.
  bool awaits_stack = false;
  // The thread that the call created, once known.
  std::int32_t child = 0;
  // Different for each call, and changed once the text is no longer in use.
  std::uint64_t serial = 0;
};

struct Event {
  enum class Kind : std::uint8_t {
    entry,
    // `number` is the errno, 0 or unknown_error.
    exit_from_call,
    // Ends a call that has a text and no return.
    abandonment,
    // For these three, `number` is as in Record.
    signal,
    exit,
    superseded,
    // `number` is the StringId of the thread's name.
    named,
  };
  static constexpr std::int32_t unknown_error = -1;

  Kind kind;
  std::int32_t tid;
  Time time;
  const Call* call = nullptr;
  CallText* text = nullptr;
  Word result = 0;
  std::int32_t number = 0;
  // The queue's `era_` when the event came.
  std::uint32_t era = 0;
};

class EventQueue {
 public:
  // The last `window` events are kept back, so that a later one can still go before them.
  explicit EventQueue(std::size_t window) : window_(window) {}

  // The text lasts until the event that ends its call is popped.
  CallText* make_text();
  void append_text(CallText& text, std::string_view more);
  void append_frame(CallText& text, std::string_view frame);

  // The event's time must not be before released_time().
  [[gnu::always_inline]] void push(const Event& event) {
    if (size_ > mask_) [[unlikely]] {
      grow();
    }
    Event& last = at(size_++);
    last = event;
    last.era = era_;
    if (event.time >= latest_time_) [[likely]] {
      latest_time_ = event.time;
    } else {
      move_last_into_place();
    }
  }

  // The next event, if it can go. `now` is the time that the log has reached.
  const Event* ready(Time now) const {
    if (size_ == 0) {
      return nullptr;
    }
    const Event& first = events_[first_];
    const bool is_awaited = first.text != nullptr &&
                            (first.text->is_awaited || first.text->awaits_stack) &&
                            size_ < max_events;
    const bool is_settled = size_ > window_ && !is_awaited;
    const bool is_due = first.time <= now && (is_settled || has_too_much_text());
    return is_due || first.era < first_patient_era_ ? &first : nullptr;
  }

  void pop();

  // From now on, keeps back as many events as it can.
  void widen_window() { window_ = max_events; }
  // Lets go of the events that were here at the previous call, whatever they wait for.
  void lose_patience() { first_patient_era_ = era_++; }
  // Lets go of all.
  void flush() { first_patient_era_ = ++era_; }

  bool is_empty() const { return size_ == 0; }
  bool has_too_much_text() const { return text_bytes_ > max_text_bytes; }
  Time released_time() const { return released_time_; }

 private:
  // How far ahead an entry looks for the rest of its call.
  static constexpr std::size_t max_events = std::size_t{1} << 18;
  static constexpr std::size_t max_text_bytes = std::size_t{32} << 20;

  Event& at(std::size_t place) { return events_[(first_ + place) & mask_]; }
  void grow();
  void move_last_into_place();
  void recycle(CallText& text);

  std::size_t window_;
  // A ring, whose size is a power of two.
  std::vector<Event> events_ = std::vector<Event>(1);
  std::size_t mask_ = 0;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
  Time latest_time_ = 0;
  Time released_time_ = 0;
  std::uint32_t era_ = 0;
  std::uint32_t first_patient_era_ = 0;

  std::deque<CallText> texts_;
  std::vector<CallText*> free_texts_;
  std::size_t text_bytes_ = 0;
  std::uint64_t texts_made_ = 0;
};

inline void EventQueue::pop() {
  const Event& event = events_[first_];
  released_time_ = event.time;
  if (event.text != nullptr && event.kind != Event::Kind::entry) {
    recycle(*event.text);
  }
  first_ = (first_ + 1) & mask_;
  --size_;
}

}  // namespace dtq::strace
