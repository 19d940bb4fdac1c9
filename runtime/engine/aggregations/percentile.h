// percentile() counts values in cells of fixed bounds, so that counts can simply be added. Each
// power of two has 64 cells, so the middle of one is within 0.8% of any value in it, values below
// 128 are exact, and there are fewer than 7,600 cells in all.
#pragma once

#include <span>

#include "runtime/base/word.h"

namespace dtq {

// Cells are in the order of their values.
Word percentile_cell(Wide value);

struct SampleRange {
  Word count;
  Wide least;
  Wide greatest;
};

// `cells` has each cell followed by its count, in any order. Ranks begin at 1.
Wide value_at_rank(std::span<const Word> cells, Word rank, const SampleRange& range);

}  // namespace dtq
