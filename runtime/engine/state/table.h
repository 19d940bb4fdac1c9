#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/engine/state/memory_budget.h"

namespace dtq {

// A hash table from some words to some words, behind associative arrays and aggregations. Both
// widths are known only once a script is compiled, which rules out the usual libraries.
//
// Entries lie side by side, key first; an open-addressed index points into them. Any change may
// move them. A lookup can be told the key's width at compile time, which unrolls its loops.
class Table {
 public:
  static constexpr std::size_t any_width = ~std::size_t{0};

  Table(std::size_t key_words, std::size_t value_words, Word initial_word, MemoryBudget& budget);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table();

  // Zeros if there is no such key.
  template <std::size_t Width = any_width>
  const Word* find(const Word* key) const {
    const std::uint32_t link = index_[locate<Width>(key)];
    return link == empty ? zeros_.data() : key_of(link - 1) + key_words_;
  }

  bool contains(const Word* key) const { return index_[locate<any_width>(key)] != empty; }

  // Adds the key if it is new. Null if the budget has no room for it.
  template <std::size_t Width = any_width>
  Word* insert(const Word* key) {
    const std::uint32_t link = index_[locate<Width>(key)];
    return link == empty ? add(key) : value_of(link - 1);
  }

  template <std::size_t Width = any_width>
  void erase(const Word* key) {
    if (const std::size_t position = locate<Width>(key); index_[position] != empty) {
      remove(position);
    }
  }

  // For a key that is soon to be looked up, these two in turn ask for the memory that it will take.
  template <std::size_t Width = any_width>
  void fetch_index(const Word* key) const {
    __builtin_prefetch(&index_[home(key, Width == any_width ? key_words_ : Width)]);
  }
  template <std::size_t Width>
  void fetch_entry(const Word* key) const {
    const std::size_t position = home(key, Width == any_width ? key_words_ : Width);
    const std::uint32_t first = index_[position];
    const std::uint32_t second = first == empty ? empty : index_[(position + 1) & mask_];
    __builtin_prefetch(key_of(std::max(first, 1U) - 1));
    __builtin_prefetch(key_of(std::max(second, 1U) - 1));
  }

  std::size_t size() const { return size_; }
  // Up to this size, adding a key takes no more memory, and so cannot fail.
  std::size_t capacity() const { return capacity_; }
  std::span<const Word> key(std::size_t entry) const { return {key_of(entry), key_words_}; }
  std::span<Word> value(std::size_t entry) { return {value_of(entry), stride_ - key_words_}; }
  std::span<const Word> value(std::size_t entry) const {
    return {key_of(entry) + key_words_, stride_ - key_words_};
  }
  // Every key and value.
  std::span<const Word> words() const { return entries_; }

  // Keeps the entries whose flag is set, and gives back the memory of the others.
  void retain(const std::vector<bool>& is_kept);

 private:
  // The index holds an entry's number plus one.
  static constexpr std::uint32_t empty = 0;

  const Word* key_of(std::size_t entry) const { return entries_.data() + (entry * stride_); }
  Word* value_of(std::size_t entry) { return entries_.data() + (entry * stride_) + key_words_; }

  std::size_t home(const Word* key, std::size_t width) const {
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < width; ++i) {
      const auto product = static_cast<__uint128_t>(hash ^ static_cast<std::uint64_t>(key[i])) *
                           0x9e37'79b9'7f4a'7c15;
      hash = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
    }
    return (hash ^ (hash >> 32)) & mask_;
  }

  // The position in the index that has the key, or else the empty one where it belongs.
  template <std::size_t Width>
  std::size_t locate(const Word* key) const {
    const std::size_t width = Width == any_width ? key_words_ : Width;
    for (std::size_t position = home(key, width);; position = (position + 1) & mask_) {
      const std::uint32_t link = index_[position];
      if (link == empty) {
        return position;
      }
      const Word* other = key_of(link - 1);
      Word difference = 0;
      for (std::size_t i = 0; i < width; ++i) {
        difference |= key[i] ^ other[i];
      }
      if (difference == 0) {
        return position;
      }
    }
  }

  Word* add(const Word* key);
  void remove(std::size_t position);
  std::size_t bytes_for(std::size_t capacity) const;
  void set_capacity(std::size_t capacity);

  std::size_t key_words_;
  std::size_t stride_;
  Word initial_word_;
  MemoryBudget& budget_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::size_t mask_ = 0;
  std::vector<Word> entries_;
  std::vector<std::uint32_t> index_ = {empty};
  std::vector<Word> zeros_;
};

}  // namespace dtq
