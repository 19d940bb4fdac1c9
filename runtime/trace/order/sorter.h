// Puts events in order, for every trace.
//
// Most traces are a series of runs that are each in order already. So blocks are kept as they come,
// and their runs are merged through a heap. Where a script needs less than the whole order, runs of
// different strands are not even merged. What does not fit in memory is merged into a file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/base/input/byte_buffer.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/input/spill_file.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"

namespace dtq {

class Sorter {
 public:
  struct Limits {
    // While it holds more than this, the earliest events are due whatever has been promised.
    std::size_t window = std::numeric_limits<std::size_t>::max();
    // Past this, events wait on disk. Failures there throw Error.
    std::size_t memory = std::numeric_limits<std::size_t>::max();
  };

  static constexpr EventKey last_key = ~EventKey{0};

  explicit Sorter(Limits limits) : limits_(limits) {}

  // Takes the block's events, and leaves it some spare room. An event from before the watermark
  // takes the watermark's time; the result is how many did.
  std::uint64_t add(EventBlock& block);
  // The same, for events that are due at once and in the order in which they are.
  void add_as_read(EventBlock& block);

  // No event up to this key is still to be added.
  void complete_until(EventKey key) { due_ = std::max(due_, key); }
  // Of all that has been added or observed so far.
  EventKey latest() const { return std::max(last_added_, key_of(latest_)); }

  // Calls `take(event)` with each event that is due, in order, until it returns false. If it takes
  // a Stretch instead, it takes one or more events from that.
  template <typename Take>
  void release(Take&& take) {
    bool wants_more = true;
    while (wants_more && !runs_.empty()) {
      EventKey last = due_;
      if (is_overfull()) [[unlikely]] {
        // What goes before it is due must not overtake a strand's events that are still to come.
        runs_.front()->strand = EventBlock::every_strand;
        last = last_key;
      } else if (runs_.front()->key > due_) {
        break;
      }
      wants_more = release_run(runs_, last, watermark_, take);
    }
    if (wants_more) {
      watermark_ = std::max(watermark_, key_of(due_ == last_key ? latest_ : time_of(due_)));
    }
  }

  // No event that is yet to be released is earlier than this. Only those of a strand can have been
  // released though they are later.
  Time watermark() const { return time_of(watermark_); }
  // The earliest time observed, once the watermark has reached it.
  std::optional<Time> origin() const {
    return earliest_ <= watermark() ? std::optional(earliest_) : std::nullopt;
  }

  std::size_t held_bytes() const { return in_memory_ + on_disk_; }
  // One event with a stray time keeps its whole block in memory. That does not count where such
  // blocks can be merged into the file.
  bool is_overfull() const {
    return (limits_.memory == Limits().memory ? held_bytes() : waiting_) > limits_.window;
  }

 private:
  // Where runs lie: a block in memory, or one run in the file with a page of it in memory.
  struct Store {
    ByteBuffer bytes;
    std::size_t users = 0;
    bool is_on_disk = false;
    // The offset and size of each page that is still in the file.
    std::deque<std::pair<std::uint64_t, std::size_t>> pages;
  };

  struct Run {
    // Of the event at `next`.
    EventKey key;
    EventKey last;
    std::uint64_t serial;
    const char* next;
    const char* end;
    Store* store;
    EventBlock::Strand strand;

    bool precedes(const Run& other) const {
      return key < other.key + (serial < other.serial ? 1 : 0);
    }
  };

  // A heap, with the earliest first.
  using Runs = std::vector<std::unique_ptr<Run>>;

  // Releases the first run's first event, and those after it that come before any rival.
  template <typename Take>
  [[gnu::always_inline]] bool release_run(Runs& runs, EventKey last, EventKey& watermark,
                                          Take& take) {
    const Run& run = *runs.front();
    last = std::min(last, run.last);
    seek_rival(runs, 1, last);
    seek_rival(runs, 2, last);
    Stretch stretch = {run.next, run.next, run.end, last};
    bool wants_more = true;
    do {
      if constexpr (std::is_invocable_v<Take, Stretch&>) {
        wants_more = take(stretch);
      } else {
        wants_more = take(stretch.take());
      }
    } while (wants_more && stretch.has_more());
    watermark = std::max(watermark, run.strand == EventBlock::every_strand
                                        ? Event(stretch.taken).header.key()
                                        : run.key);
    advance(runs, stretch.next);
    return wants_more;
  }

  // Lowers `last` to what may go before the next event with which the first run keeps its order. No
  // run in the heap is earlier than the one above it, so few are looked at.
  [[gnu::always_inline]] static void seek_rival(const Runs& runs, std::size_t place,
                                                EventKey& last) {
    if (place >= runs.size() || runs[place]->key > last) {
      return;
    }
    const Run& first = *runs.front();
    const Run& rival = *runs[place];
    if (first.strand == EventBlock::every_strand || rival.strand == EventBlock::every_strand ||
        (first.strand == rival.strand && first.strand != EventBlock::lone_strand)) {
      last = rival.key - (first.serial < rival.serial ? 0 : 1);
    } else {
      last = seek_rival_below(runs, place, last);
    }
  }
  static EventKey seek_rival_below(const Runs& runs, std::size_t place, EventKey last);

  // The standard heap has no "replace the top", which mostly ends at its first comparison.
  [[gnu::always_inline]] void advance(Runs& runs, const char* next) {
    Run& run = *runs.front();
    waiting_ -= &runs == &runs_ ? next - run.next : 0;
    run.next = next;
    if (next != run.end || turn_page(run)) [[likely]] {
      run.key = run.last == last_key ? 0 : Event(run.next).header.key();
    } else {
      drop_first(runs);
    }
    for (std::size_t place = 0, child = 1; child < runs.size(); child = (2 * place) + 1) {
      child += child + 1 < runs.size() && runs[child + 1]->precedes(*runs[child]) ? 1 : 0;
      if (runs[place]->precedes(*runs[child])) {
        break;
      }
      runs[std::exchange(place, child)].swap(runs[child]);
    }
  }

  void note_times(const EventBlock::Times& times);
  std::uint64_t delay_late_events(EventBlock& block) const;
  void sort(EventBlock& block);
  Store& keep(EventBlock& block);
  void push(Run run);
  bool turn_page(Run& run);
  void drop_first(Runs& runs);
  Store& make_store();
  void spill();

  Limits limits_;
  Runs runs_;
  std::uint64_t serial_ = 0;
  std::deque<Store> stores_;
  std::vector<Store*> free_stores_;
  EventBlock sorted_;
  // The bytes of the events themselves, and of the blocks and pages that hold them.
  std::size_t waiting_ = 0;
  std::size_t in_memory_ = 0;
  std::size_t on_disk_ = 0;
  std::optional<SpillFile> file_;
  // Whether no run so far has begun before the end of the one before it.
  bool is_in_order_ = true;

  Time earliest_ = std::numeric_limits<Time>::max();
  Time latest_ = 0;
  Time latest_of_last_round_ = 0;
  EventKey last_added_ = 0;
  EventKey due_ = 0;
  EventKey watermark_ = 0;
};

}  // namespace dtq
