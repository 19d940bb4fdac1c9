#pragma once

#include <span>

#include "runtime/abi/aggregator.h"
#include "runtime/engine/aggregations/cell_store.h"

namespace dtq {

// One key of percentile(). Its words are its cells, the count, the least and the greatest value,
// and whether the cells are coarse.
//
// At first each value has a cell of its own. With too many of them, it changes to coarse cells of
// fixed bounds: 64 for each power of two, so that the middle of one is within 0.8% of any value in
// it. Which kind a key ends with depends on its samples alone, and never on their order.
class Percentile {
 public:
  static constexpr std::size_t most_exact_values = 1024;
  static constexpr std::size_t count_word = 1;
  static constexpr std::size_t least_word = 2;
  static constexpr std::size_t greatest_word = 4;
  static constexpr std::size_t coarse_word = 6;

  Percentile(Word* words, CellStore& cells, const Aggregator& aggregator)
      : words_(words), cells_(cells), is_real_(aggregator.is_real()) {}

  // These are false if the budget has no room.
  bool add(Wide value);
  bool merge(std::span<const Word> words, std::span<const Word> cells);

  static Wide result(const Aggregator& aggregator, std::span<const Word> words,
                     std::span<const Word> cells);

  // The cell that a key with those words has for a value, and the value that a cell stands for.
  static Word cell_for(const Word* words, Wide value, bool is_real);
  static Wide value_of(const Word* words, Word cell, bool is_real);

 private:
  bool extend_range(Wide least, Wide greatest);
  bool add_to_cell(Wide value, Word count);
  bool coarsen();

  Word* words_;
  CellStore& cells_;
  bool is_real_;
};

}  // namespace dtq
