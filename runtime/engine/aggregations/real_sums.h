#pragma once

#include <span>
#include <vector>

#include "runtime/abi/aggregator.h"
#include "runtime/engine/aggregations/cell_store.h"

namespace dtq {

// One key of sum(), avg() or stddev() of doubles. Nothing is rounded until the result is asked for,
// so that is the same in whatever order the samples come or are merged.
//
// A double is an integer times a power of two, and so is a running sum: two words and a scale. That
// holds a total 2^74 times its least sample. What it cannot hold moves to the cells, in digits, and
// so do infinities and NaN.
//
// The words are the cells, the count and the sum. stddev() has two more sums, for the low and the
// high halves of the squares.
class RealSums {
 public:
  RealSums(Word* words, CellStore& cells, const Aggregator& aggregator)
      : words_(words),
        cells_(cells),
        has_squares_(aggregator.function() == AggregatingFunction::stddev) {}

  // These are false if the budget has no room.
  bool add(double sample);
  bool merge(std::span<const Word> words, std::span<const Word> cells);

  // A sum and a mean are the doubles nearest to the true ones.
  static double result(AggregatingFunction function, std::span<const Word> words,
                       std::span<const Word> cells);
  // The words for the same samples as a key of integers has had.
  static std::vector<Word> of_integers(const Aggregator& aggregator, std::span<const Word> words);

 private:
  bool add_to(std::size_t sum, Wide amount, Word scale);
  bool move_to_cells(std::size_t sum);

  Word* words_;
  CellStore& cells_;
  bool has_squares_;
};

// The double nearest to the true sum.
double exact_sum(std::span<const double> reals);

}  // namespace dtq
