#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "runtime/abi/program.h"
#include "runtime/engine/state/table.h"

namespace dtq {

// The storage behind a script's variables, which it makes known to the handler through the frame.
class Variables {
 public:
  Variables(const Program& program, MemoryBudget& budget, Frame& frame);

  // Makes room for the `self->` variables of the threads up to that slot. Throws Error if the
  // budget has none.
  void admit(std::uint32_t highest_slot);
  void forget_thread(std::uint32_t slot);

  // The part of each area that has guest addresses.
  std::span<char> addressable_globals();
  std::span<char> addressable_locals();
  std::span<char> addressable_thread(std::uint32_t slot);

  // Removes the elements that threads which have gone left in `self->` arrays.
  void remove_orphans();
  // Every word that outlives a firing.
  void for_each_held(const std::function<void(std::span<const Word>)>& visit) const;

 private:
  std::span<Word> thread_block(std::size_t slot);

  const Program& program_;
  MemoryBudget& budget_;
  Frame& frame_;
  std::vector<Word> globals_;
  std::vector<Word> locals_;
  std::vector<Word> temporaries_;
  std::vector<Word> threads_;
  std::size_t thread_count_ = 0;
  Word last_serial_ = 0;
  std::vector<std::unique_ptr<Table>> arrays_;
  std::vector<Table*> array_pointers_;
};

}  // namespace dtq
