#include "runtime/engine/aggregations/percentile.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace dtq {
namespace {

constexpr int cell_bits = 6;

std::uint64_t magnitude_of(Wide value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return value < 0 ? 0 - bits : bits;
}

Wide middle_of(Word cell) {
  const std::uint64_t distance = magnitude_of(cell);
  const std::uint64_t shift =
      std::clamp<std::uint64_t>(distance >> cell_bits, 1, 64 - cell_bits) - 1;
  const Wide low = static_cast<Wide>(distance - (shift << cell_bits)) << shift;
  const Wide middle = low + ((Wide{1} << shift) / 2);
  return cell < 0 ? -middle : middle;
}

}  // namespace

Word percentile_cell(Wide value) {
  const std::uint64_t magnitude = magnitude_of(value);
  const int shift = std::max(static_cast<int>(std::bit_width(magnitude)) - cell_bits - 1, 0);
  const Word distance = (Word{shift} << cell_bits) + static_cast<Word>(magnitude >> shift);
  return value < 0 ? -distance : distance;
}

Wide value_at_rank(std::span<const Word> cells, Word rank, const SampleRange& range) {
  if (rank == 1 || rank == range.count) {
    return rank == 1 ? range.least : range.greatest;
  }
  std::vector<std::pair<Word, Word>> sorted;
  sorted.reserve(cells.size() / 2);
  for (std::size_t i = 0; i < cells.size(); i += 2) {
    sorted.emplace_back(cells[i], cells[i + 1]);
  }
  std::ranges::sort(sorted);
  Wide seen = 0;
  for (const auto& [cell, count] : sorted) {
    seen += count;
    if (seen >= rank) {
      return std::min(std::max(middle_of(cell), range.least), range.greatest);
    }
  }
  return range.greatest;
}

}  // namespace dtq
