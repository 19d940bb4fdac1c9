#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/engine/state/table.h"

namespace dtq {

// In two of a key's words, the low one first.
inline Wide wide_at(const Word* words) {
  Wide number = 0;
  std::memcpy(&number, words, sizeof(number));
  return number;
}

inline void store_wide(Word* words, Wide number) {
  std::memcpy(words, &number, sizeof(number));
}

// Some functions need more than a few words for a key. Each such key has a table of "cells", each
// a word with a count, and the key's first word leads to it.
class CellStore {
 public:
  // The name is the aggregation's, and outlives this.
  CellStore(const std::string& name, MemoryBudget& budget) : name_(name), budget_(budget) {}

  // Each cell, followed by its count.
  std::span<const Word> of(const Word* words) const {
    return words[0] == 0 ? std::span<const Word>() : tables_[words[0] - 1]->words();
  }

  // These are false if the budget has no room, and throw Error if a count overflows.
  bool add(Word* words, Word cell, Word count) {
    Word* total = table_of(words).insert<1>(&cell);
    if (total != nullptr) {
      add_count(*total, count);
    }
    return total != nullptr;
  }
  bool add_all(Word* words, std::span<const Word> cells);
  void add_count(Word& total, Word count) const {
    if (__builtin_add_overflow(total, count, &total)) [[unlikely]] {
      refuse_count();
    }
  }

  // Removes a key's cells, and gives them.
  std::vector<Word> take(Word* words);
  void clear() { tables_.clear(); }
  // Drops the cells of the keys that the table no longer has.
  void retain_those_of(Table& keys);

 private:
  Table& table_of(Word* words) { return words[0] != 0 ? *tables_[words[0] - 1] : add_table(words); }
  Table& add_table(Word* words);
  [[noreturn]] void refuse_count() const;

  const std::string& name_;
  MemoryBudget& budget_;
  // A key's first word is its place here, plus one.
  std::vector<std::unique_ptr<Table>> tables_;
};

}  // namespace dtq
