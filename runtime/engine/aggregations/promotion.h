#pragma once

#include <vector>

#include "runtime/engine/aggregations/aggregation.h"

namespace dtq {

// A copy of what an aggregation has for one key.
struct KeyContent {
  std::vector<Word> words;
  // Each is followed by its count.
  std::vector<Word> cells;
};

// Turns a key of an aggregation of integers into one of `to`, its like for doubles.
void make_real(KeyContent& content, const Aggregation& from, const Aggregator& to);

}  // namespace dtq
