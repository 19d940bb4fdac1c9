#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/tracepoint_choice.h"

namespace dtq {

// lockstat::: — waits for the kernel's locks. Each probe fires when the wait ends.
class LockstatProvider {
 public:
  explicit LockstatProvider(RowWriter& rows) : rows_(&rows) {}

  void choose(TracepointChoice& choice);

 private:
  enum class Event : std::uint8_t {
    adaptive_spin,
    adaptive_block,
    spin_spin,
    rw_spin,
    rw_block,
    semaphore_block,
  };

  // A wait for a mutex goes back and forth between spinning and sleeping, and the kernel tells each
  // turn as another beginning.
  struct Wait {
    Word flags = 0;
    Time since = 0;
    std::optional<Time> spun = {};
    std::optional<Time> blocked = {};

    void end_turn(Time now);
  };

  // The thread's slot and tid, and the lock. Waits nest, as when an interrupt takes a lock.
  using Waiter = std::tuple<std::uint32_t, std::int32_t, Word>;

  static Event event_of(Word flags, bool is_spin);
  void began(Word lock, Word flags, const Moment& moment);
  void ended(Word lock, const Moment& moment);
  void fire(Event event, Word lock, Time duration, Word flags, const Moment& moment) const;

  RowWriter* rows_;
  std::vector<ProbeId> probes_;
  std::map<Waiter, Wait> waits_;
};

}  // namespace dtq
