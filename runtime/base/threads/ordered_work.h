// Decodes blocks on several threads, and gives them back in the order in which they were handed in.
//
//   while (true) {
//     while (work.has_room() && read_into(work.vacant())) {
//       work.submit();
//     }
//     if (work.empty()) {
//       break;
//     }
//     use(work.front());
//     work.pop();
//   }
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "runtime/base/threads/work_ring.h"

namespace dtq {

// Only the thread that owns this calls its members. It counts as one of the `jobs`: where it would
// wait for a block, it decodes one. With one job, no thread is started and nothing is read ahead.
// Declare it after all that `decode` uses, so that its threads end first.
template <typename Block>
class OrderedWork {
 public:
  // `worker` is less than `jobs`, and 0 for the owner. It picks a thread's own scratch space.
  using Decode = std::function<void(Block& block, std::size_t worker)>;

  // Blocks are used again and again, so that their buffers are allocated once.
  OrderedWork(std::size_t jobs, Decode decode, std::size_t blocks_per_job = 4)
      : blocks_(jobs > 1 ? jobs * blocks_per_job : 1),
        ring_(std::max<std::size_t>(jobs, 1), blocks_.size(),
              [this, decode = std::move(decode)](std::size_t slot, std::size_t worker) {
                decode(blocks_[slot].block, worker);
              }) {}

  bool empty() const { return ring_.size() == 0; }
  bool has_room() const { return ring_.size() < blocks_.size(); }

  // The block that submit() will hand in, as its last use left it. There must be room.
  Block& vacant() { return blocks_[ring_.vacant_slot()].block; }
  void submit() { ring_.submit(); }

  // The oldest block, decoded; or throws what decoding it threw. This takes a lock.
  Block& front() { return blocks_[ring_.finish_oldest()].block; }
  // Only after front().
  void pop() { ring_.pop(); }

 private:
  // Threads that write to one cache line slow each other down.
  struct alignas(128) Apart {
    Block block;
  };

  std::vector<Apart> blocks_;
  WorkRing ring_;
};

}  // namespace dtq
