// Puts events in time order, for a recorder that empties one buffer after another.
//
// Such a trace is a series of runs, each in order already. So nothing is sorted: events are stored
// as they come, a step back in time begins a new run, and the runs are merged through a heap.
// Where a script needs less than the whole order, runs are not even merged; see Strand.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"

namespace dtq {

// An event is a time and some bytes. Events of equal time keep the order in which they were added.
class Sorter {
 public:
  static constexpr std::size_t max_event_size = std::size_t{96} << 10;
  static constexpr std::size_t default_capacity = std::size_t{64} << 20;

  // A run keeps its order with the runs of its own strand and with those of `every_strand`. With
  // the others it need not, and so is mostly released in one piece.
  using Strand = std::uint32_t;
  static constexpr Strand every_strand = 0;
  // Keeps its order only with `every_strand`.
  static constexpr Strand lone_strand = std::numeric_limits<Strand>::max();

  // Events as they are stored, which can be made on any thread: each is a Header and its bytes,
  // whose size is a multiple of 8. They are in time order, and take at most `max_event_size`.
  struct Header {
    Time time;
    std::uint64_t size;
  };
  struct ReadyRun {
    std::string_view events;
    // No event of the run is later.
    Time last_time;
    Strand strand;
  };

  // While it holds more than `capacity` bytes, the earliest events are due whatever the rounds say.
  explicit Sorter(std::size_t capacity = default_capacity) : capacity_(capacity) {}

  // Returns room for the event's bytes. An event from before the watermark takes the watermark's
  // time; a source reports that as Loss::events_out_of_order.
  char* add(Time time, std::size_t size) {
    time = std::max(time, watermark_);
    const std::size_t stride = stride_of(size);
    if (time < run_latest_ || stride > static_cast<std::size_t>(block_end_ - tail_)) [[unlikely]] {
      begin_run(stride);
    }
    run_latest_ = time;
    const Header header = {time, size};
    std::memcpy(tail_, &header, sizeof header);
    char* bytes = tail_ + sizeof header;
    tail_ += stride;
    return bytes;
  }

  // None of its events may be from before the watermark.
  void add(const ReadyRun& run);

  // Notes the time of an event of the trace, whether or not it is added.
  void observe(Time time) {
    earliest_ = std::min(earliest_, time);
    latest_ = std::max(latest_, time);
  }

  // The recorder has been round all its buffers once. What it reads next was written after it
  // began that round, and so is no earlier than anything that it had read by then.
  //
  // That promise is broken now and then, when a CPU stalls between taking an event's time and
  // writing the event. So events less than `slack` before the latest one wait all the same.
  void end_round(Time slack = 0);
  // For a recorder that can tell outright: no event up to this time is still to be added.
  void complete_until(Time time) { due_ = std::max(due_, time); }
  // No more will be added: everything is due.
  void finish();

  // Calls `take(time, bytes)` with each event that is due, in order, until it returns false.
  //
  // A run of any strand but `every_strand` goes to `take_many(events, limit)` instead, as it is
  // stored. That removes from `events` the first, and as many more from before `limit` as it likes.
  template <typename Take, typename TakeMany>
  void release(Take&& take, TakeMany&& take_many) {
    close_run();
    while (!runs_.empty() && (runs_.front().time <= due_ || is_overfull())) {
      const Run& run = runs_.front();
      std::string_view events(run.next, run.end);
      watermark_ = run.time;
      const bool wants_more = run.strand == every_strand ? release_in_order(events, take)
                                                         : take_many(events, time_of_first_rival());
      advance_to(run.end - events.size());
      if (!wants_more) {
        return;
      }
    }
    watermark_ = std::max(watermark_, due_);
  }

  // For a sorter that has no strands.
  template <typename Take>
  void release(Take&& take) {
    release(take, [](std::string_view& /*events*/, Time /*limit*/) { return false; });
  }

  // No event that is yet to be released is earlier than this. Only those of a strand can have been
  // released though they are later.
  Time watermark() const { return watermark_; }
  Time latest() const { return latest_; }
  // The earliest time observed, once the watermark has reached it.
  std::optional<Time> origin() const;
  std::size_t held_bytes() const {
    return ((blocks_.size() - free_blocks_.size()) * block_size) + (runs_.size() * sizeof(Run));
  }

 private:
  static constexpr std::size_t block_size = std::size_t{128} << 10;
  static constexpr Time never = std::numeric_limits<Time>::max();

  struct Block {
    std::unique_ptr<char[]> bytes;
    // The runs in it, and one more while it is being filled.
    std::size_t users = 0;
  };

  // Lies within one block.
  struct Run {
    Time time;
    std::uint64_t serial;
    const char* next;
    const char* end;
    Time last_time;
    std::uint32_t block;
    Strand strand;

    bool keeps_order_with(const Run& other) const {
      return strand == every_strand || other.strand == every_strand ||
             (strand == other.strand && strand != lone_strand);
    }

    bool precedes(const Run& other) const {
      return time < other.time || (time == other.time && serial < other.serial);
    }
  };

  static std::size_t stride_of(std::size_t size) {
    return sizeof(Header) + ((size + 7) & ~std::size_t{7});
  }

  static Header header_at(const char* bytes) {
    Header header;
    std::memcpy(&header, bytes, sizeof header);
    return header;
  }

  static Header first_header(std::string_view events) { return header_at(&events.front()); }

  bool is_overfull() const { return held_bytes() > capacity_; }

  // Releases the first run's first event, and those after it that are due and come before any
  // other.
  template <typename Take>
  [[gnu::always_inline]] bool release_in_order(std::string_view& events, Take& take) {
    const Time limit = time_of_second_run();
    for (Header header = first_header(events);;) {
      watermark_ = header.time;
      const bool wants_more =
          take(header.time, std::string_view(events.data() + sizeof header, header.size));
      events.remove_prefix(stride_of(header.size));
      if (!wants_more || events.empty()) {
        return wants_more;
      }
      header = first_header(events);
      if (header.time >= limit || header.time > due_) {
        return true;
      }
    }
  }

  // The first run's events before `next` have been released.
  [[gnu::always_inline]] void advance_to(const char* next) {
    Run run = runs_.front();
    if (next == run.end) [[unlikely]] {
      drop_first_run();
      return;
    }
    run.next = next;
    run.time = header_at(next).time;
    replace_first_run(run);
  }

  Time time_of_second_run() const {
    return std::min(runs_.size() > 1 ? runs_[1].time : never,
                    runs_.size() > 2 ? runs_[2].time : never);
  }

  // Of the next event with which the first run must keep its order, or some time after that run.
  Time time_of_first_rival() const;
  void seek_rival(std::size_t place, Time& limit) const;

  // The standard heap has no "replace the top", which mostly ends at its first comparison.
  [[gnu::always_inline]] void replace_first_run(const Run& run) {
    const std::size_t count = runs_.size();
    std::size_t hole = 0;
    for (std::size_t child = 1; child < count; child = (2 * hole) + 1) {
      if (child + 1 < count && runs_[child + 1].precedes(runs_[child])) {
        ++child;
      }
      if (run.precedes(runs_[child])) {
        break;
      }
      runs_[hole] = runs_[child];
      hole = child;
    }
    runs_[hole] = run;
  }

  void begin_run(std::size_t room);
  void close_run(Strand strand = every_strand);
  void drop_first_run();
  void begin_block();
  void leave_block(std::uint32_t block);

  std::size_t capacity_;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> free_blocks_;
  // A heap, with the earliest first.
  std::vector<Run> runs_;
  std::uint64_t runs_closed_ = 0;

  // The run that is being added to.
  std::uint32_t block_ = 0;
  char* run_begin_ = nullptr;
  char* tail_ = nullptr;
  char* block_end_ = nullptr;
  Time run_latest_ = 0;

  Time earliest_ = never;
  Time latest_ = 0;
  Time latest_of_last_round_ = 0;
  Time due_ = 0;
  Time watermark_ = 0;
};

}  // namespace dtq
