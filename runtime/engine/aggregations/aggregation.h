#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/abi/program.h"
#include "runtime/engine/state/table.h"

namespace dtq {

// One `@name`. Compiled code updates its table; this class reads and reshapes it.
//
// percentile() and distinct() need more than a few words for a key, so each of their keys has a
// table of "cells": how often each range of values, or each value, has been seen.
class Aggregation {
 public:
  Aggregation(const AggregationSpec& spec, MemoryBudget& budget);

  const AggregationSpec& spec() const { return spec_; }
  const std::vector<Bucket>& buckets() const;
  Table& table() { return table_; }
  const Table& table() const { return table_; }

  // Resets every value and keeps the keys.
  void clear();
  // Keeps the keys whose flag is set.
  void retain(const std::vector<bool>& is_kept);

  // Gives a key of percentile() or distinct() a sample. False if the budget has no room for it.
  bool add_sample(Word* words, Wide sample);
  // Null if the key has had no sample.
  const Table* cells(std::span<const Word> words) const {
    return words[0] == 0 ? nullptr : cells_[words[0] - 1].get();
  }

  // Calls `visit` with all the words that may be the ids of strings.
  template <typename Visit>
  void for_each_held(Visit visit) const {
    for (std::size_t entry = 0; entry < table_.size(); ++entry) {
      visit(table_.key(entry));
    }
    for (std::size_t i = 0; i < cells_.size() && spec_.aggregator.counts_strings(); ++i) {
      visit(cells_[i]->words());
    }
  }

  // What normalize() divides by. It changes the display, and never the data.
  Word divisor() const { return divisor_; }
  void set_divisor(Word divisor) { divisor_ = divisor; }

  // What printa() has shown is not shown again at the end.
  bool is_printed() const { return is_printed_; }
  void mark_printed() { is_printed_ = true; }

  // What one key's words come to. For a histogram, the sum of its counts.
  Wide unscaled_result(std::span<const Word> words) const;
  // The same, as it is shown. Throws Error if no type of 64 bits holds it.
  Wide result(std::span<const Word> words) const;

  // What a key's words are sorted by.
  struct Rank {
    long double size;
    Word zeros;
    auto operator<=>(const Rank&) const = default;
  };
  Rank rank(std::span<const Word> words) const;

  // Adds what `other` has gathered, as if this one had seen its samples too. The two have the same
  // spec and share their strings. False if the budget had no room for every key. Throws Error if a
  // count overflows.
  bool merge(const Aggregation& other);
  // The same for one key. `cells` has each cell followed by its count.
  bool merge_entry(std::span<const Word> key, std::span<const Word> words,
                   std::span<const Word> cells);

 private:
  void merge_words(std::span<const Word> from, std::span<Word> into) const;
  void add_count(Word& total, Word count) const;
  bool add_to_cell(Word* words, Word cell, Word count);

  const AggregationSpec& spec_;
  // Made when first needed.
  mutable std::vector<Bucket> buckets_;
  MemoryBudget& budget_;
  Table table_;
  // A key's first word is its place here, plus one.
  std::vector<std::unique_ptr<Table>> cells_;
  Word divisor_ = 1;
  bool is_printed_ = false;
};

}  // namespace dtq
