#include "runtime/engine/state/table.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/base/huge_pages.h"

namespace dtq {
namespace {

// At most half full. A small table gets more room still, since a collision between two of its
// few hot keys would cost a mispredicted branch on every event.
std::size_t index_size(std::size_t capacity) {
  return capacity == 0 ? 1 : std::bit_ceil(capacity * (capacity <= 512 ? 8 : 2));
}

}  // namespace

Table::Table(std::size_t key_words, std::size_t value_words, Word initial_word,
             MemoryBudget& budget)
    : key_words_(key_words),
      stride_(key_words + value_words),
      initial_word_(initial_word),
      budget_(budget),
      zeros_(value_words) {}

Table::~Table() {
  budget_.table_bytes -= bytes_for(capacity_);
}

std::size_t Table::bytes_for(std::size_t capacity) const {
  return (capacity * stride_ * sizeof(Word)) + ((index_size(capacity) - 1) * sizeof(std::uint32_t));
}

void Table::set_capacity(std::size_t capacity) {
  budget_.table_bytes += bytes_for(capacity) - bytes_for(capacity_);
  std::vector<std::uint32_t> index = with_huge_pages<std::uint32_t>(index_size(capacity));
  if (capacity != capacity_) {
    std::vector<Word> entries = with_huge_pages<Word>(capacity * stride_);
    entries.assign(entries_.begin(), entries_.end());
    entries_ = std::move(entries);
  }
  capacity_ = capacity;
  index_ = std::move(index);
  index_.resize(index_size(capacity), empty);
  mask_ = index_.size() - 1;
  // The keys all differ, so none need be compared.
  for (std::size_t entry = 0; entry < size_; ++entry) {
    constexpr std::size_t lead = 16;
    fetch_index(key_of(std::min(entry + lead, size_ - 1)));
    std::size_t position = home(key_of(entry), key_words_);
    while (index_[position] != empty) {
      position = (position + 1) & mask_;
    }
    index_[position] = entry + 1;
  }
}

Word* Table::add(const Word* key) {
  constexpr std::size_t most_entries = std::size_t{1} << 31;
  const std::size_t needed =
      size_ < capacity_ ? capacity_ : std::max<std::size_t>(1, 2 * capacity_);
  if (needed > most_entries || !budget_.has_room_for(bytes_for(needed) - bytes_for(capacity_))) {
    return nullptr;
  }
  if (needed != capacity_) {
    set_capacity(needed);
  }
  index_[locate<any_width>(key)] = size_ + 1;
  for (std::size_t i = 0; i < stride_; ++i) {
    entries_.push_back(i < key_words_ ? key[i] : initial_word_);
  }
  return value_of(size_++);
}

void Table::remove(std::size_t position) {
  const std::size_t entry = index_[position] - 1;

  // Close the gap in the index, so that no tombstone is needed.
  std::size_t gap = position;
  for (std::size_t next = (gap + 1) & mask_; index_[next] != empty; next = (next + 1) & mask_) {
    const std::size_t wanted = home(key_of(index_[next] - 1), key_words_);
    if (((next - wanted) & mask_) >= ((next - gap) & mask_)) {
      index_[gap] = index_[next];
      gap = next;
    }
  }
  index_[gap] = empty;

  // Fill the gap among the entries with the last one.
  if (entry != --size_) {
    index_[locate<any_width>(key_of(size_))] = entry + 1;
    std::copy_n(key_of(size_), stride_, &entries_[entry * stride_]);
  }
  entries_.resize(size_ * stride_);
}

void Table::retain(const std::vector<bool>& is_kept) {
  std::size_t kept = 0;
  for (std::size_t entry = 0; entry < size_; ++entry) {
    if (is_kept[entry] && kept++ != entry) {
      std::copy_n(key_of(entry), stride_, &entries_[(kept - 1) * stride_]);
    }
  }
  size_ = kept;
  entries_.resize(size_ * stride_);
  set_capacity(size_ == 0 ? 0 : std::bit_ceil(size_));
}

}  // namespace dtq
