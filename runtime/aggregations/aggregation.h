#pragma once

#include <span>

#include "runtime/abi/program.h"
#include "runtime/state/table.h"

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

  // What normalize() divides by. It changes the display, and never the data.
  Word divisor() const { return divisor_; }
  void set_divisor(Word divisor) { divisor_ = divisor; }

  // What printa() has shown is not shown again at the end.
  bool is_printed() const { return is_printed_; }
  void mark_printed() { is_printed_ = true; }

  // The number shown for one key's words. Not for histograms.
  Word result(std::span<const Word> words) const { return unscaled_result(words) / divisor_; }

  // What a key's words are sorted by.
  struct Rank {
    long double size;
    Word zeros;
    auto operator<=>(const Rank&) const = default;
  };
  Rank rank(std::span<const Word> words) const;

  // Adds what `other` has gathered, as if this one had seen its samples too. The two have the same
  // spec and share their strings. False if the budget had no room for every key.
  bool merge(const Aggregation& other);

 private:
  Word unscaled_result(std::span<const Word> words) const;
  void merge_words(std::span<const Word> from, std::span<Word> into) const;

  const AggregationSpec& spec_;
  // Made when first needed.
  mutable std::vector<Bucket> buckets_;
  Table table_;
  Word divisor_ = 1;
  bool is_printed_ = false;
};

}  // namespace dtq
