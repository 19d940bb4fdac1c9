#include "runtime/engine/aggregations/promotion.h"

#include "runtime/base/real_order.h"
#include "runtime/engine/aggregations/percentile.h"
#include "runtime/engine/aggregations/real_sums.h"

namespace dtq {
namespace {

Word as_real(Wide integer) {
  return ordered_of(static_cast<double>(integer));
}

void make_real(Word* wide) {
  store_wide(wide, as_real(wide_at(wide)));
}

void make_percentile_real(KeyContent& content) {
  Word* const words = content.words.data();
  for (std::size_t i = 0; i < content.cells.size(); i += 2) {
    const Wide value = Percentile::value_of(words, content.cells[i], false);
    content.cells[i] = Percentile::cell_for(words, as_real(value), true);
  }
  make_real(words + Percentile::least_word);
  make_real(words + Percentile::greatest_word);
}

// Each bucket of integers lies within one of doubles, and has its magnitude among its values.
std::vector<Word> real_weights(std::span<const Word> weights, const Aggregation& from,
                               const Aggregator& to) {
  std::vector<Word> result(to.words());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    Word& total =
        result[to.find_bucket(ordered_of(static_cast<double>(from.buckets()[i].magnitude)))];
    total = static_cast<Word>(Wide{total} + weights[i]);
  }
  return result;
}

}  // namespace

void make_real(KeyContent& content, const Aggregation& from, const Aggregator& to) {
  if (to.has_sums()) {
    content.words = RealSums::of_integers(to, content.words);
  } else if (to.is_histogram()) {
    content.words = real_weights(content.words, from, to);
  } else if (to.function() == AggregatingFunction::percentile) {
    make_percentile_real(content);
  } else if (to.function() == AggregatingFunction::distinct) {
    for (std::size_t i = 0; i < content.cells.size(); i += 2) {
      content.cells[i] = as_real(content.cells[i]);
    }
  } else if (to.words() == 2 && content.words[1] != to.initial_word()) {
    make_real(content.words.data());  // min() or max(), unless it has been cleared
  }
}

}  // namespace dtq
