#pragma once

#include <memory>
#include <span>
#include <utility>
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

  // The words to which one sample of the key is to be added, or null if the budget has no room.
  // In a table that has outgrown the caches, each look-up would wait for memory twice. There the
  // sample gets words of its own, and many are merged at a time.
  template <std::size_t Width>
  Word* words_for_sample(const Word* key) {
    return table_.size() < least_size_for_waiting_ ? table_.insert<Width>(key)
                                                   : add_waiting<Width>(key);
  }
  // Merges those. It must be called before any other use.
  void settle() {
    if (waiting_count_ != 0) [[unlikely]] {
      (this->*merge_waiting_)();
    }
  }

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
  // The same two for any result, with its fraction.
  double unscaled_real_result(std::span<const Word> words) const;
  double real_result(std::span<const Word> words) const {
    return unscaled_real_result(words) / static_cast<double>(divisor_);
  }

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
  static constexpr std::size_t most_waiting = 256;

  template <std::size_t Width>
  [[gnu::noinline]] Word* add_waiting(const Word* key) {
    if (waiting_count_ == most_waiting || table_.size() + waiting_count_ == table_.capacity()) {
      settle();
      if (table_.size() == table_.capacity()) {
        return table_.insert<Width>(key);
      }
    }
    const std::size_t width = Width == Table::any_width ? spec_.keys.size() : Width;
    if (waiting_count_ == 0) {
      merge_waiting_ = &Aggregation::merge_waiting<Width>;
      waiting_.resize(most_waiting * stride_, spec_.aggregator.initial_word());
    }
    table_.fetch_index<Width>(key);
    return std::copy_n(key, width, &waiting_[waiting_count_++ * stride_]);
  }

  template <std::size_t Width>
  void merge_waiting() {
    Word* const end = waiting_.data() + (std::exchange(waiting_count_, 0) * stride_);
    for (const Word* key = waiting_.data(); key != end; key += stride_) {
      table_.fetch_entry<Width>(key);
    }
    const std::size_t size = spec_.aggregator.words();
    for (const Word* key = waiting_.data(); key != end; key += stride_) {
      merge_words({key + stride_ - size, size}, {table_.insert<Width>(key), size});
    }
    std::fill(waiting_.data(), end, spec_.aggregator.initial_word());
  }

  void merge_words(std::span<const Word> from, std::span<Word> into) const;

  const AggregationSpec& spec_;
  // Made when first needed.
  mutable std::vector<Bucket> buckets_;
  Table table_;
  CellStore cells_;
  std::size_t least_size_for_waiting_;
  // Samples that are yet to be merged: for each its key and its words, `stride_` in all.
  std::vector<Word> waiting_;
  std::size_t stride_;
  std::size_t waiting_count_ = 0;
  void (Aggregation::*merge_waiting_)() = nullptr;
  Word divisor_ = 1;
  bool is_printed_ = false;
};

}  // namespace dtq
