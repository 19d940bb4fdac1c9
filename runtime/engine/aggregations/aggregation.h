#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/abi/program.h"
#include "runtime/engine/aggregations/cell_store.h"
#include "runtime/engine/state/table.h"

namespace dtq {

// One `@name`. Compiled code updates its table; this class reads and reshapes it.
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

  // For a function that has cells. False if the budget has no room for the sample.
  bool add_sample(Word* words, Wide sample);
  // Each of a key's cells, followed by its count.
  std::span<const Word> cells(std::span<const Word> words) const {
    return spec_.aggregator.has_cells() ? cells_.of(words.data()) : std::span<const Word>();
  }

  // Calls `visit` with all the words that may be the ids of strings.
  template <typename Visit>
  void for_each_held(Visit visit) const {
    for (std::size_t entry = 0; entry < table_.size(); ++entry) {
      visit(table_.key(entry));
      if (spec_.aggregator.counts_strings()) {
        visit(cells(table_.value(entry)));
      }
    }
  }

  // What normalize() divides by. It changes the display, and never the data.
  Word divisor() const { return divisor_; }
  void set_divisor(Word divisor) { divisor_ = divisor; }

  // What printa() has shown is not shown again at the end.
  bool is_printed() const { return is_printed_; }
  void mark_printed() { is_printed_ = true; }

  // What one key's words come to. For a histogram, the sum of its counts; for a double, its
  // ordered_of().
  Wide unscaled_result(std::span<const Word> words) const;
  // An integer result, as it is shown. Throws Error if no type of 64 bits holds it.
  Wide result(std::span<const Word> words) const;
  // Any result as it is shown, but with its fraction.
  double real_result(std::span<const Word> words) const;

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
  // Takes the memory that merging it will need, but adds none of its samples.
  bool reserve_entry(std::span<const Word> key, std::span<const Word> words,
                     std::vector<Word> cells);

 private:
  void merge_words(std::span<const Word> from, std::span<Word> into) const;

  const AggregationSpec& spec_;
  // Made when first needed.
  mutable std::vector<Bucket> buckets_;
  Table table_;
  CellStore cells_;
  Word divisor_ = 1;
  bool is_printed_ = false;
};

}  // namespace dtq
