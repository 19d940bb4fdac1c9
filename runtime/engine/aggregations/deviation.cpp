#include "runtime/engine/aggregations/deviation.h"

#include <boost/multiprecision/cpp_int.hpp>

#include <cstdint>
#include <ranges>

namespace dtq {

Wide standard_deviation(Word count, Wide sum, std::span<const Word, 3> squares) {
  using Huge = boost::multiprecision::int512_t;
  Huge sum_of_squares = 0;
  for (const Word word : std::views::reverse(squares)) {
    sum_of_squares = (sum_of_squares << 64) + static_cast<std::uint64_t>(word);
  }
  // The variance times the square of the count, so that nothing is rounded before the root is.
  const Huge spread = (sum_of_squares * count) - (Huge(sum) * sum);
  return spread <= 0 || count <= 0 ? 0 : static_cast<std::uint64_t>(sqrt(spread) / count);
}

}  // namespace dtq
