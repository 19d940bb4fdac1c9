#include "runtime/engine/aggregations/real_sums.h"

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "runtime/base/real_order.h"

namespace dtq {
namespace {

constexpr std::size_t count_word = 1;
// Where each sum begins. Its scale follows its two words.
constexpr std::size_t total = 2;
constexpr std::size_t low_squares = 5;
constexpr std::size_t high_squares = 8;
constexpr std::size_t sum_words = 3;

constexpr int significand_bits = std::numeric_limits<double>::digits;
constexpr int digit_bits = 24;
// No sum of squares has a digit further from the point. A cell is twice its digit's scale, plus 1
// for the squares; or else the ordered_of() of a sample that is not finite.
constexpr Word furthest_scale = 2400;

Word scale_at(const Word* sum) {
  return std::clamp(sum[2], -furthest_scale, furthest_scale);
}

struct Scaled {
  Word significand;
  Word scale;
};

Scaled split(double finite) {
  const Word bits = word_of(std::abs(finite));
  const Word exponent = bits >> (significand_bits - 1);
  const Word leading_bit = Word{1} << (significand_bits - 1);
  const Word significand = (bits % leading_bit) + (exponent != 0 ? leading_bit : 0);
  return {finite < 0 ? -significand : significand, std::max<Word>(exponent, 1) - 1075};
}

// Says whether the number can hold that.
bool shift_left(Wide& number, Word bits) {
  if (bits >= 127) {
    return number == 0;
  }
  const auto shifted = static_cast<Wide>(static_cast<__uint128_t>(number) << bits);
  const bool fits = shifted >> bits == number;
  number = fits ? shifted : number;
  return fits;
}

// Any sum of doubles, or of their squares.
struct Exact {
  boost::multiprecision::number<boost::multiprecision::cpp_int_backend<256>,
                                boost::multiprecision::et_off>
      significand = 0;
  Word scale = 0;

  void add(Exact other) {
    if (significand == 0) {
      *this = std::move(other);
    } else if (other.significand != 0) {
      const Word common = std::min(scale, other.scale);
      significand =
          (significand << (scale - common)) + (other.significand << (other.scale - common));
      scale = common;
    }
  }

  // Over a positive divisor, rounded once.
  template <typename Real>
  Real quotient(Wide divisor) const {
    if (significand == 0) {
      return 0;
    }
    // The quotient gets 121 or 122 bits, and a last one that says whether anything is left over.
    const Exact by = {divisor};
    const Word shift =
        121 + static_cast<Word>(msb(by.significand)) - static_cast<Word>(msb(abs(significand)));
    const auto dividend = abs(significand) << std::max<Word>(shift, 0);
    const auto whole_divisor = by.significand << std::max<Word>(-shift, 0);
    auto whole = dividend;
    auto rest = dividend;
    divide_qr(dividend, whole_divisor, whole, rest);
    const Wide bits = whole.convert_to<Wide>() | (rest != 0 ? 1 : 0);
    return std::ldexp(static_cast<Real>(significand < 0 ? -bits : bits),
                      static_cast<int>(scale - shift));
  }
};

// What the samples of one key come to.
struct Moments {
  Exact sum;
  Exact squares;
  // The sum of those that are not finite.
  double beyond = 0;
};

Moments moments_of(std::span<const Word> words, std::span<const Word> cells) {
  Moments moments;
  for (std::size_t sum = total; sum < words.size(); sum += sum_words) {
    (sum == total ? moments.sum : moments.squares)
        .add({wide_at(&words[sum]), scale_at(&words[sum])});
  }
  for (std::size_t i = 0; i < cells.size(); i += 2) {
    const Word scale = cells[i] >> 1;
    if (std::abs(scale) <= furthest_scale) {
      ((cells[i] & 1) == 0 ? moments.sum : moments.squares).add({cells[i + 1], scale});
    } else if (cells[i + 1] != 0) {
      moments.beyond += real_of_ordered(cells[i]);
    }
  }
  return moments;
}

double deviation(const Moments& moments, Word count) {
  // The variance times the square of the count.
  Exact spread = {moments.squares.significand * count, moments.squares.scale};
  spread.add({-moments.sum.significand * moments.sum.significand, 2 * moments.sum.scale});
  return static_cast<double>(std::sqrt(spread.quotient<long double>(Wide{count} * count)));
}

}  // namespace

bool RealSums::add(double sample) {
  ++words_[count_word];
  if (!std::isfinite(sample)) [[unlikely]] {
    return cells_.add(words_, ordered_of(sample), 1);
  }
  const auto [significand, scale] = split(sample);
  if (!has_squares_) {
    return add_to(total, significand, scale);
  }
  const Wide square = Wide{significand} * significand;
  return add_to(total, significand, scale) &&
         add_to(low_squares, square % (Wide{1} << significand_bits), 2 * scale) &&
         add_to(high_squares, square >> significand_bits, (2 * scale) + significand_bits);
}

bool RealSums::merge(std::span<const Word> words, std::span<const Word> cells) {
  cells_.add_count(words_[count_word], words[count_word]);
  bool is_whole = cells_.add_all(words_, cells);
  for (std::size_t sum = total; sum < words.size(); sum += sum_words) {
    is_whole &= add_to(sum, wide_at(&words[sum]), scale_at(&words[sum]));
  }
  return is_whole;
}

bool RealSums::add_to(std::size_t sum, Wide amount, Word scale) {
  Word* const own = words_ + sum;
  Wide so_far = wide_at(own);
  if (amount == 0) {
    return true;
  }
  const Word common = std::min(scale, own[2]);
  Wide shifted = amount;
  const bool fits = so_far != 0 && shift_left(shifted, scale - common) &&
                    (common == own[2] || shift_left(so_far, own[2] - common)) &&
                    !__builtin_add_overflow(so_far, shifted, &so_far);
  const bool is_whole = fits || move_to_cells(sum);
  store_wide(own, fits ? so_far : amount);
  own[2] = fits ? common : scale;
  return is_whole;
}

bool RealSums::move_to_cells(std::size_t sum) {
  constexpr Word base = Word{1} << digit_bits;
  Word scale = words_[sum + 2];
  bool is_whole = true;
  for (Wide rest = wide_at(words_ + sum); rest != 0; rest /= base, scale += digit_bits) {
    is_whole &=
        cells_.add(words_, (2 * scale) + (sum == total ? 0 : 1), static_cast<Word>(rest % base));
  }
  return is_whole;
}

double RealSums::result(AggregatingFunction function, std::span<const Word> words,
                        std::span<const Word> cells) {
  if (function == AggregatingFunction::sum && cells.empty()) {
    return std::ldexp(static_cast<double>(wide_at(&words[total])),
                      static_cast<int>(scale_at(&words[total])));
  }
  const Word count = function == AggregatingFunction::sum ? 1 : words[count_word];
  if (count <= 0) {
    return 0;
  }
  const Moments moments = moments_of(words, cells);
  if (function == AggregatingFunction::stddev) {
    return moments.beyond != 0 ? std::numeric_limits<double>::quiet_NaN()
                               : deviation(moments, count);
  }
  return moments.beyond != 0 ? moments.beyond : moments.sum.quotient<double>(count);
}

std::vector<Word> RealSums::of_integers(const Aggregator& aggregator, std::span<const Word> words) {
  switch (aggregator.function()) {
    case AggregatingFunction::sum:
      return {0, 0, words[0], words[1], 0};
    case AggregatingFunction::avg:
      return {0, words[0], words[1], words[2], 0};
    default:
      return {0, words[0], words[1], words[2], 0, words[3], 0, 0, words[4], words[5], 64};
  }
}

double exact_sum(std::span<const double> reals) {
  Moments moments;
  for (const double real : reals) {
    if (std::isfinite(real)) {
      const auto [significand, scale] = split(real);
      moments.sum.add({significand, scale});
    } else {
      moments.beyond += real;
    }
  }
  return moments.beyond != 0 ? moments.beyond : moments.sum.quotient<double>(1);
}

}  // namespace dtq
