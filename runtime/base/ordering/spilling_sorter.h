// Puts events in order when nothing is known about the order in which they come.
//
// Events gather in memory. At the limit they are sorted and written out as a run, and in the end
// the runs are merged. Input that is in order already is never sorted, and makes a single run.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/byte_buffer.h"
#include "runtime/base/input/spill_file.h"
#include "runtime/base/word.h"

namespace dtq {

struct SortKey {
  Time time = 0;
  // Decides among events of one time.
  std::uint64_t rank = 0;

  auto operator<=>(const SortKey&) const = default;
};

// Events with equal keys keep the order in which they were added. Failures of the disk throw Error.
class SpillingSorter {
 public:
  struct Event {
    SortKey key;
    std::string_view bytes;
  };

  explicit SpillingSorter(std::size_t memory_limit);
  ~SpillingSorter();

  // From here on, the file is written by another thread while events are added.
  void write_in_background() { writes_in_background_ = true; }

  // An event from before the last one taken is late: it gets that one's key, and the result is
  // false. A source reports that as Loss::events_out_of_order.
  bool add(SortKey key, std::string_view bytes);

  // The earliest event that is left; its bytes last until the next call. Once taking has begun,
  // nothing may be added until this has given nothing, so the reader of a pipe takes turns.
  std::optional<Event> take();

 private:
  class Run;

  void sort_held();
  void spill();
  void finish_writing();
  void begin_merge();
  bool advance_held();
  bool advance_merged();
  void clear();

  std::size_t memory_limit_;
  SortKey last_added_;
  SortKey last_taken_;
  bool is_taking_ = false;

  // The events in memory, one after another, each behind its header.
  ByteBuffer held_;
  std::size_t held_count_ = 0;
  bool is_held_sorted_ = true;
  std::size_t held_position_ = 0;

  // This outlasts clear(), so that a long pipe's later turns do not start as a small trace does.
  bool has_ever_spilled_ = false;
  std::optional<SpillFile> file_;
  std::uint64_t spilled_size_ = 0;
  std::vector<std::uint64_t> run_starts_;
  SortKey last_spilled_;
  // A heap, with the earliest first.
  std::vector<std::unique_ptr<Run>> runs_;

  bool writes_in_background_ = false;
  // Until the writing is finished, these bytes and the file are the other thread's.
  ByteBuffer written_;
  std::future<void> writing_;
};

}  // namespace dtq
