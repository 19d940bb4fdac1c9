// What a reader makes of one stretch of a trace: its events in the order of the file, and what it
// has seen of those that the script has no use for.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/base/input/byte_buffer.h"
#include "runtime/base/input/short_text.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq {

// How often each number has been added.
class Tally {
 public:
  void add(std::uint32_t number, std::uint32_t times = 1) {
    if (!add_again(number, times)) [[unlikely]] {
      meet(number, times);
    }
  }

  // Does nothing, and says so, unless the number has been added before.
  bool add_again(std::uint32_t number, std::uint32_t times = 1) {
    return number < size_ && counts_[number] != 0 && (counts_[number] += times, true);
  }

  // Calls `visit(number, count)` for each, and forgets them.
  template <typename Visit>
  void drain(Visit visit) {
    for (const std::uint32_t number : met_) {
      visit(number, std::exchange(counts_[number], 0));
    }
    met_.clear();
  }

 private:
  void meet(std::uint32_t number, std::uint32_t times);

  std::uint32_t size_ = 0;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> met_;
};

class EventBlock {
 public:
  // A run keeps its order with the runs of its own strand and with those of `every_strand`.
  using Strand = std::uint32_t;
  static constexpr Strand every_strand = 0;
  // Keeps its order only with `every_strand`.
  static constexpr Strand lone_strand = std::numeric_limits<Strand>::max();

  // Events that are in order already. It begins where the run before it ends.
  struct Run {
    std::size_t end;
    EventKey last;
    Strand strand;
  };

  // What is known of the times of all the block's events, be they added or skipped.
  struct Times {
    Time earliest = std::numeric_limits<Time>::max();
    Time latest = 0;
    // What `latest` was when the last two rounds ended. Earlier rounds promise no more than these.
    std::array<std::optional<Time>, 2> rounds = {};
    // No event up to here is still to come.
    std::optional<EventKey> complete_until = {};
  };

  // Empties it. `order` is how much order its plain events need.
  void clear(EventOrder order = EventOrder::serial);

  // Moves its events into the buffer, so that some can be added again. It keeps all else.
  std::string_view take_events(ByteBuffer& into);

  [[gnu::always_inline]] void add(const EventHeader& header, std::span<const Word> words = {}) {
    const std::size_t size = sizeof header + words.size_bytes();
    auto* const stored =
        std::construct_at(reinterpret_cast<EventHeader*>(place(header, size)), header);
    stored->words = static_cast<std::uint8_t>(words.size());
    stored->size = static_cast<std::uint32_t>(size);
    for (std::size_t i = 0; i < words.size(); ++i) {
      reinterpret_cast<Word*>(stored + 1)[i] = words[i];
    }
  }
  void add(const EventHeader& header, std::initializer_list<Word> words) {
    add(header, std::span(words));
  }
  void add(const Event& event) {
    event.bytes().copy(place(event.header, event.header.size), event.header.size);
  }

  // For a reader that writes many events of one thread itself, in order and with the flags of
  // `like`, which is no later than the first. Gives room for that many bytes of them.
  char* open_run(const EventHeader& like, std::size_t room) { return place(like, room); }
  void close_run(const char* end, std::size_t count, Time last) {
    bytes_.shrink(end - bytes_.data());
    size_ += count - 1;
    last_key_ = key_of(last);
  }

  // These add to the event that was added last.
  [[gnu::always_inline]] void add_part(const Part& part) {
    bytes_.extend(encoded_size(part));
    put_part(bytes_.data() + last_start_, part);
  }
  [[gnu::always_inline]] void add_part(std::uint16_t kind, const ShortText& text) {
    static_assert(sizeof text.words <= ByteBuffer::slack);
    char* const bytes = begin_part({0, static_cast<std::uint32_t>(text.size), kind, 0});
    std::memcpy(bytes, text.words.data(), sizeof text.words);
  }
  // With no value, the column is missing even if an earlier event has set it.
  [[gnu::always_inline]] void add_field(Column column, std::optional<Word> value) {
    begin_part(
        {static_cast<std::uint64_t>(value.value_or(0)), 0, field_part(column, false), !value});
  }
  void add_field(Column column, std::string_view text) {
    add_part({field_part(column, true), text});
  }
  [[gnu::always_inline]] void add_field(Column column, const ShortText& text) {
    add_part(field_part(column, true), text);
  }

  // Events that are only counted: by their EventType, and by Calls::index_of().
  Tally skipped_types;
  Tally skipped_calls;

  // For each event of the trace that has a time of its own.
  void observe(Time time) {
    times_.earliest = std::min(times_.earliest, time);
    times_.latest = std::max(times_.latest, time);
  }
  // The recorder has been round all its buffers once. What it reads next was written after it began
  // that round, and so is no earlier than anything that it had read by then.
  void end_round() { times_.rounds = {times_.rounds[1], times_.latest}; }
  void complete_until(EventKey key) { times_.complete_until = key; }

  const Times& times() const { return times_; }
  bool has_times() const { return times_.earliest <= times_.latest; }
  std::string_view events() const { return bytes_.bytes(); }
  std::size_t size() const { return size_; }

  // For whoever puts the events in order.
  std::span<const Run> runs();
  ByteBuffer& bytes() { return bytes_; }

 private:
  static std::uint16_t field_part(Column column, bool is_string) {
    return static_cast<std::uint16_t>(first_field_part + (2 * column.index()) +
                                      (is_string ? 1 : 0));
  }

  [[gnu::always_inline]] char* place(const EventHeader& header, std::size_t size) {
    const Strand strand =
        header.has(plain_event) ? (header.tid & by_thread_) | alone_ : every_strand;
    if (header.key() < last_key_ || strand != strand_) [[unlikely]] {
      end_run();
      strand_ = strand;
    }
    last_key_ = header.key();
    last_start_ = bytes_.size();
    ++size_;
    return bytes_.extend(size);
  }

  // Gives the room for its bytes.
  [[gnu::always_inline]] char* begin_part(const PartHeader& part) {
    const std::size_t size = sizeof part + (words_for(part.size) * sizeof(Word));
    char* const start = bytes_.extend(size);
    reinterpret_cast<EventHeader*>(bytes_.data() + last_start_)->size += size;
    return reinterpret_cast<char*>(std::construct_at(reinterpret_cast<PartHeader*>(start), part) +
                                   1);
  }

  void end_run();
  void forget_events();

  ByteBuffer bytes_;
  std::size_t size_ = 0;
  std::size_t last_start_ = 0;
  Times times_;
  std::vector<Run> runs_;
  EventKey last_key_ = 0;
  Strand strand_ = every_strand;
  // Masks that make a plain event's strand of its tid.
  Strand by_thread_ = 0;
  Strand alone_ = 0;
};

// Sets the last row's columns to an event's fields, or to those that `is_wanted(column)`.
template <typename Predicate>
[[gnu::always_inline]] inline void set_fields(const Event& event, Batch& batch,
                                              Predicate is_wanted) {
  Batch::LastRow row(batch);
  event.for_each_part([&](const Part& part) __attribute__((always_inline)) {
    const Column column(static_cast<std::size_t>(part.kind - first_field_part) / 2);
    if (part.kind < first_field_part || !is_wanted(column)) {
      return;
    }
    if (part.kind % 2 != 0) {
      row.set(column, batch.keep_words(part.bytes), true);
    } else if (part.is_cut) [[unlikely]] {
      batch.set_missing(column);
    } else {
      row.set(column, static_cast<Word>(part.address), false);
    }
  });
}

[[gnu::always_inline]] inline void set_fields(const Event& event, Batch& batch) {
  set_fields(event, batch, [](Column) { return true; });
}

}  // namespace dtq
