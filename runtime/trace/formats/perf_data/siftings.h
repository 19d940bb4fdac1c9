#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runtime/base/ordering/sorter.h"
#include "runtime/trace/formats/perf_data/mesh.h"

namespace dtq::perf {

// How long a virtual CPU is commonly kept waiting.
inline constexpr Time longest_stall = 20'000'000;

// Whether an event at `time` can be late, if a round has ended with events up to `latest`.
inline bool may_be_late(Time time, Time latest) {
  return time < latest && latest - time > longest_stall;
}

// What the Sieve has made of a block. It is used for block after block.
struct Siftings {
  struct Count {
    const Fate* fate;
    std::uint32_t samples;
  };

  // Plain samples that follow one another in the file, and the marks that end rounds among them.
  struct Stretch {
    std::uint64_t offset = 0;
    std::size_t size = 0;
    std::uint32_t samples = 0;
    Time earliest = ~Time{0};
    Time latest = 0;
    Time last_time = 0;
    // What `latest` was at the last two marks, or 0. The earlier marks promise no more than these.
    std::array<Time, 2> latest_at_marks = {};
    // Where its runs and its counts begin and end.
    std::size_t first_run = 0;
    std::size_t end_run = 0;
    std::size_t first_count = 0;
    std::size_t end_count = 0;

    bool ends_rounds() const { return latest_at_marks[1] != 0; }
  };

  // A fate, as the sieve's loop needs it: how many of the present stretch's samples have had it.
  struct Tally {
    std::uint32_t samples = 0;
    std::uint16_t queued_probe = 0;
    bool is_met = false;
  };

  // The stretch that begins at the offset, or null. Offsets must not go back.
  const Stretch* find(std::uint64_t offset) {
    while (next < stretches.size() && stretches[next].offset < offset) {
      ++next;
    }
    return next < stretches.size() && stretches[next].offset == offset ? &stretches[next] : nullptr;
  }

  std::span<const Sorter::ReadyRun> runs_of(const Stretch& stretch) const {
    return {runs.data() + stretch.first_run, runs.data() + stretch.end_run};
  }
  std::span<const Count> counts_of(const Stretch& stretch) const {
    return {counts.data() + stretch.first_count, counts.data() + stretch.end_count};
  }

  std::vector<Stretch> stretches;
  std::size_t next = 0;
  std::vector<Sorter::ReadyRun> runs;
  std::vector<Count> counts;

  // What the runs point into.
  std::unique_ptr<char[]> events;
  // By fate, and those of them that are met.
  std::vector<Tally> tallies;
  std::vector<std::uint32_t> met;
};

}  // namespace dtq::perf
