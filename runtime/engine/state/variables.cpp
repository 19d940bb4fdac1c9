#include "runtime/engine/state/variables.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "runtime/base/error.h"

namespace dtq {
namespace {

std::span<char> addressable(std::span<Word> words, const VariableArea& area) {
  return {reinterpret_cast<char*>(words.data()), area.addressable_words * sizeof(Word)};
}

}  // namespace

Variables::Variables(const Program& program, MemoryBudget& budget, Frame& frame)
    : program_(program),
      budget_(budget),
      frame_(frame),
      globals_(program.global_area.words),
      locals_(program.local_area.words),
      temporaries_(program.temporary_words) {
  for (const std::size_t word : program.global_area.empty_strings) {
    globals_[word] = empty_string;
  }
  for (const ArraySpec& array : program.arrays) {
    arrays_.push_back(std::make_unique<Table>(array.key_words, array.value_words, 0, budget));
    array_pointers_.push_back(arrays_.back().get());
  }
  frame.globals = globals_.data();
  frame.locals = locals_.data();
  frame.temporaries = temporaries_.data();
  frame.arrays = array_pointers_.data();
}

void Variables::admit(std::uint32_t highest_slot) {
  const std::size_t block_words = program_.thread_area.words;
  if (block_words == 0) {
    return;
  }
  for (; thread_count_ <= highest_slot; ++thread_count_) {
    // Tables cannot crowd these out: they have drops to fall back on, and a thread has none.
    if ((thread_count_ + 1) * block_words * sizeof(Word) > budget_.limit) {
      throw Error(fmt::format("the `self->` variables of {} threads exceed -x statesize={}",
                              thread_count_ + 1, budget_.limit));
    }
    threads_.resize(threads_.size() + block_words);
    forget_thread(thread_count_);
  }
  frame_.threads = threads_.data();
}

std::span<Word> Variables::thread_block(std::size_t slot) {
  const std::size_t words = program_.thread_area.words;
  return std::span(threads_).subspan(slot * words, words);
}

void Variables::forget_thread(std::uint32_t slot) {
  std::ranges::fill(thread_block(slot), 0);
  if (program_.thread_serial_word) {
    thread_block(slot)[*program_.thread_serial_word] = ++last_serial_;
  }
}

std::span<char> Variables::addressable_globals() {
  return addressable(globals_, program_.global_area);
}

std::span<char> Variables::addressable_locals() {
  return addressable(locals_, program_.local_area);
}

std::span<char> Variables::addressable_thread(std::uint32_t slot) {
  return slot < thread_count_ ? addressable(thread_block(slot), program_.thread_area)
                              : std::span<char>();
}

void Variables::remove_orphans() {
  if (!program_.thread_serial_word) {
    return;
  }
  std::unordered_set<Word> living;
  for (std::size_t slot = 0; slot < thread_count_; ++slot) {
    living.insert(thread_block(slot)[*program_.thread_serial_word]);
  }
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    if (!program_.arrays[i].is_thread_local) {
      continue;
    }
    Table& table = *arrays_[i];
    std::vector<bool> is_kept(table.size());
    for (std::size_t entry = 0; entry < table.size(); ++entry) {
      is_kept[entry] = living.contains(table.key(entry)[0]);
    }
    table.retain(is_kept);
  }
}

void Variables::for_each_held(const std::function<void(std::span<const Word>)>& visit) const {
  visit(globals_);
  visit(threads_);
  for (const std::unique_ptr<Table>& table : arrays_) {
    visit(table->words());
  }
}

}  // namespace dtq
