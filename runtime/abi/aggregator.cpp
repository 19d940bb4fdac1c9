#include "runtime/abi/aggregator.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/real_order.h"

namespace dtq {
namespace {

constexpr Word max_parameter = std::numeric_limits<std::uint16_t>::max();

void require(bool condition, const char* message) {
  if (!condition) {
    throw Error(message);
  }
}

std::uint64_t power(Word factor, Word exponent) {
  std::uint64_t result = 1;
  for (Word i = 0; i < exponent; ++i) {
    require(!__builtin_mul_overflow(result, static_cast<std::uint64_t>(factor), &result),
            "the highest bucket does not fit in 64 bits; lower the high magnitude");
  }
  return result;
}

void require_factor_and_steps(Word factor, Word steps) {
  require(factor >= 2 && factor <= max_parameter, "the factor must be 2 to 65535");
  require(steps > 0 && steps <= max_parameter, "the number of steps must be 1 to 65535");
  require(std::max(factor, steps) % std::min(factor, steps) == 0,
          "the factor and the number of steps must divide one another");
}

constexpr Word lowest = std::numeric_limits<Word>::min();

Bucket plain_bucket(Wide value, Wide low) {
  return {fmt::format("{}", value), static_cast<long double>(value), low};
}

}  // namespace

Aggregator::Aggregator(AggregatingFunction function, std::span<const Word> parameters, bool is_real)
    : function_(function), parameters_(parameters.begin(), parameters.end()), is_real_(is_real) {
  if (is_real && is_histogram()) {
    set_real_buckets();
  } else if (function == AggregatingFunction::lquantize) {
    set_linear(parameters[0], parameters[1], parameters.size() > 2 ? parameters[2] : 1);
  } else if (function == AggregatingFunction::llquantize) {
    set_log_linear(parameters[0], parameters[1], parameters[2], parameters[3]);
  } else if (function == AggregatingFunction::percentile) {
    parameters_.resize(2, 100);
    require(parameters_[1] > 0 && parameters_[0] >= 0 && parameters_[0] <= parameters_[1],
            parameters.size() > 1 ? "the rank must be from 0 to what it is out of"
                                  : "the rank must be 0 to 100; the 99.9th is percentile(x, 99.9)");
  }
}

Aggregator Aggregator::as_real() const {
  std::vector<Word> parameters = parameters_;
  if (function_ == AggregatingFunction::lquantize && !is_real_) {
    for (Word& parameter : parameters) {
      parameter = word_of(static_cast<double>(parameter));
    }
  }
  return Aggregator(function_, parameters, true);
}

void Aggregator::set_real_buckets() {
  const std::vector<Word>& given = parameters_;
  if (function_ == AggregatingFunction::lquantize) {
    real_buckets_ = RealBuckets::linear(real_of(given[0]), real_of(given[1]),
                                        given.size() > 2 ? real_of(given[2]) : 1);
  } else if (function_ == AggregatingFunction::llquantize) {
    require_factor_and_steps(given[0], given[3]);
    real_buckets_ = RealBuckets::log_linear(given[0], given[1], given[2], given[3]);
  } else {
    real_buckets_ = RealBuckets::powers_of_two();
  }
}

bool Aggregator::operator==(const Aggregator& other) const {
  return function_ == other.function_ && base_ == other.base_ && step_ == other.step_ &&
         levels_ == other.levels_ && bounds_ == other.bounds_ && is_real_ == other.is_real_ &&
         real_buckets_ == other.real_buckets_ &&
         (is_histogram() || parameters_ == other.parameters_);
}

std::string_view Aggregator::name() const {
  constexpr auto names =
      std::to_array<std::string_view>({"count", "sum", "min", "max", "avg", "stddev", "percentile",
                                       "distinct", "quantize", "lquantize", "llquantize"});
  return names[static_cast<std::size_t>(function_)];
}

Word Aggregator::rank_among(Word count) const {
  const __int128_t scaled = static_cast<__int128_t>(count) * parameters_[0];
  return std::max<Word>(1, static_cast<Word>((scaled + parameters_[1] - 1) / parameters_[1]));
}

void Aggregator::set_linear(Word lower, Word upper, Word step) {
  require(std::in_range<std::int32_t>(lower) && std::in_range<std::int32_t>(upper),
          "the bounds must fit in an int; divide the value to bring it into range");
  require(lower < upper, "the lower bound must be less than the upper bound");
  require(step > 0 && step <= max_parameter, "the step must be 1 to 65535");
  base_ = lower;
  step_ = step;
  levels_ = (upper - lower) / step;
  require(levels_ > 0, "the step is larger than the range");
  require(levels_ <= max_parameter, "that makes over 65535 buckets; take a larger step");
}

void Aggregator::set_log_linear(Word factor, Word low, Word high, Word steps) {
  require_factor_and_steps(factor, steps);
  require(low >= 0 && low <= high && high <= max_parameter,
          "the magnitudes must not be negative, and the low one must not exceed the high one");
  const std::uint64_t end = power(factor, high + 1);
  require(power(factor, std::max<Word>(low, 1) + 1) % steps == 0 || steps <= factor,
          "that many steps would make buckets of unequal width");

  // The steps divide [0, factor^(magnitude + 1)); those below factor^magnitude belong to lower
  // magnitudes. No bucket is narrower than 1.
  for (std::uint64_t start = power(factor, low); start < end; start *= factor) {
    const std::uint64_t next = start * factor;
    const std::uint64_t width = std::max<std::uint64_t>(next / steps, 1);
    for (std::uint64_t bound = start; bound < next; bound = (bound / width + 1) * width) {
      bounds_.push_back(bound);
    }
  }
  bounds_.push_back(end);
}

std::size_t Aggregator::words() const {
  if (is_real_ && is_histogram()) {
    return real_buckets_.size();
  }
  if (is_real_ && has_sums()) {
    return function_ == AggregatingFunction::stddev ? 11 : 5;  // see RealSums
  }
  switch (function_) {
    case AggregatingFunction::sum:
    case AggregatingFunction::min:
    case AggregatingFunction::max:
      return 2;
    case AggregatingFunction::avg:
      return 3;
    case AggregatingFunction::stddev:
      return 6;
    case AggregatingFunction::percentile:
      return 7;
    case AggregatingFunction::quantize:
      return (2 * quantize_zero) + 1;
    case AggregatingFunction::lquantize:
      return levels_ + 2;
    case AggregatingFunction::llquantize:
      return (2 * bounds_.size()) + 1;
    default:
      return 1;
  }
}

Word Aggregator::initial_word() const {
  if (function_ == AggregatingFunction::min) {
    return std::numeric_limits<Word>::max();
  }
  return function_ == AggregatingFunction::max ? std::numeric_limits<Word>::min() : 0;
}

std::size_t Aggregator::find_bucket(Wide value) const {
  if (is_real_) {
    return real_buckets_.find(real_of_ordered(value));
  }
  const auto bits = static_cast<std::uint64_t>(value);
  const std::size_t distance =
      std::ranges::upper_bound(bounds_, value < 0 ? 0 - bits : bits) - bounds_.begin();
  return value < 0 ? bounds_.size() - distance : bounds_.size() + distance;
}

std::vector<Bucket> Aggregator::buckets() const {
  if (is_real_) {
    return real_buckets_.all();
  }
  std::vector<Bucket> result;
  if (function_ == AggregatingFunction::quantize) {
    for (int bit = quantize_zero - 1; bit >= 0; --bit) {
      const Wide high = -(Wide{1} << bit);
      result.push_back(plain_bucket(high, result.empty() ? lowest : (2 * high) + 1));
    }
    result.push_back(plain_bucket(0, 0));
    for (std::size_t bit = 0; bit < quantize_zero; ++bit) {
      result.push_back(plain_bucket(Wide{1} << bit, Wide{1} << bit));
    }
  } else if (function_ == AggregatingFunction::lquantize) {
    const Word top = base_ + (levels_ * step_);
    result.push_back({fmt::format("< {}", base_), static_cast<long double>(base_ - 1), lowest});
    for (Word level = 0; level < levels_; ++level) {
      result.push_back(plain_bucket(base_ + (level * step_), base_ + (level * step_)));
    }
    result.push_back({fmt::format(">= {}", top), static_cast<long double>(top + 1), top});
  } else if (function_ == AggregatingFunction::llquantize) {
    for (std::size_t i = bounds_.size(); i-- > 0;) {
      result.push_back({fmt::format("-{}", bounds_[i]), -static_cast<long double>(bounds_[i]),
                        result.empty() ? lowest : 1 - Wide{bounds_[i + 1]}});
    }
    result.push_back(
        {bounds_[0] == 1 ? "0" : fmt::format("abs() < {}", bounds_[0]), 0, 1 - Wide{bounds_[0]}});
    for (const std::uint64_t bound : bounds_) {
      result.push_back({std::to_string(bound), static_cast<long double>(bound), bound});
    }
    result.front().label.insert(0, "<= ");
    result.back().label.insert(0, ">= ");
  }
  return result;
}

}  // namespace dtq
