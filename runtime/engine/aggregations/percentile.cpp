#include "runtime/engine/aggregations/percentile.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/base/real_order.h"

namespace dtq {
namespace {

constexpr int cell_bits = 6;
// A double's exponent and the first bits of its fraction are a coarse cell as they are.
constexpr int real_shift = 52 - cell_bits;

std::uint64_t magnitude_of(Wide value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return value < 0 ? 0 - bits : bits;
}

Word coarse_distance(std::uint64_t magnitude, bool is_real) {
  if (is_real) {
    return static_cast<Word>(magnitude >> real_shift);
  }
  const int shift = std::max(static_cast<int>(std::bit_width(magnitude)) - cell_bits - 1, 0);
  return (Word{shift} << cell_bits) + static_cast<Word>(magnitude >> shift);
}

Wide coarse_middle(std::uint64_t distance, bool is_real) {
  if (is_real) {
    const auto low = static_cast<Word>(distance << real_shift);
    return low == 0 || !std::isfinite(real_of(low)) ? low : low + (Word{1} << (real_shift - 1));
  }
  const std::uint64_t shift =
      std::clamp<std::uint64_t>(distance >> cell_bits, 1, 64 - cell_bits) - 1;
  const Wide low = static_cast<Wide>(distance - (shift << cell_bits)) << shift;
  return low + ((Wide{1} << shift) / 2);
}

}  // namespace

Word Percentile::cell_for(const Word* words, Wide value, bool is_real) {
  if (words[coarse_word] == 0) {
    return static_cast<Word>(value);
  }
  const Word distance = coarse_distance(magnitude_of(value), is_real);
  return value < 0 ? -distance : distance;
}

// An exact cell has only the low word of its value, but lies less than 2^64 above the least.
Wide Percentile::value_of(const Word* words, Word cell, bool is_real) {
  if (words[coarse_word] == 0) {
    const Wide least = widen(words[least_word], words[least_word + 1] < 0);
    return least + (static_cast<std::uint64_t>(cell) - static_cast<std::uint64_t>(least));
  }
  const Wide middle = coarse_middle(magnitude_of(cell), is_real);
  return cell < 0 ? -middle : middle;
}

bool Percentile::add(Wide value) {
  if (!extend_range(value, value) || !add_to_cell(value, 1)) {
    return false;
  }
  ++words_[count_word];
  return true;
}

bool Percentile::merge(std::span<const Word> words, std::span<const Word> cells) {
  if (cells.empty()) {
    return true;
  }
  bool is_whole = extend_range(widen(words[least_word], words[least_word + 1] < 0),
                               widen(words[greatest_word], words[greatest_word + 1] < 0));
  is_whole &= words[coarse_word] == 0 || coarsen();
  for (std::size_t i = 0; i < cells.size(); i += 2) {
    is_whole &= add_to_cell(value_of(words.data(), cells[i], is_real_), cells[i + 1]);
  }
  cells_.add_count(words_[count_word], words[count_word]);
  return is_whole;
}

bool Percentile::extend_range(Wide least, Wide greatest) {
  if (words_[0] != 0) {
    least = std::min(least, wide_at(words_ + least_word));
    greatest = std::max(greatest, wide_at(words_ + greatest_word));
  }
  const bool is_whole = fits_unsigned(greatest - least) || coarsen();
  store_wide(words_ + least_word, least);
  store_wide(words_ + greatest_word, greatest);
  return is_whole;
}

bool Percentile::add_to_cell(Wide value, Word count) {
  return cells_.add(words_, cell_for(words_, value, is_real_), count) &&
         (words_[coarse_word] != 0 || cells_.of(words_).size() <= 2 * most_exact_values ||
          coarsen());
}

bool Percentile::coarsen() {
  if (words_[coarse_word] != 0) {
    return true;
  }
  std::array<Word, coarse_word + 1> before = {};
  std::copy_n(words_, before.size(), before.begin());
  words_[coarse_word] = 1;
  std::vector<Word> cells = cells_.take(words_);
  for (std::size_t i = 0; i < cells.size(); i += 2) {
    cells[i] = cell_for(words_, value_of(before.data(), cells[i], is_real_), is_real_);
  }
  return cells_.add_all(words_, cells);
}

Wide Percentile::result(const Aggregator& aggregator, std::span<const Word> words,
                        std::span<const Word> cells) {
  const Word count = words[count_word];
  if (count <= 0 || cells.empty()) {
    return 0;
  }
  const Word rank = aggregator.rank_among(count);
  const Wide least = wide_at(&words[least_word]);
  const Wide greatest = wide_at(&words[greatest_word]);
  if (rank == 1 || rank == count) {
    return rank == 1 ? least : greatest;
  }
  std::vector<std::pair<Wide, Word>> sorted;
  sorted.reserve(cells.size() / 2);
  for (std::size_t i = 0; i < cells.size(); i += 2) {
    sorted.emplace_back(value_of(words.data(), cells[i], aggregator.is_real()), cells[i + 1]);
  }
  std::ranges::sort(sorted);
  Wide seen = 0;
  for (const auto& [value, weight] : sorted) {
    seen += weight;
    if (seen >= rank) {
      return std::min(std::max(value, least), greatest);
    }
  }
  return greatest;
}

}  // namespace dtq
