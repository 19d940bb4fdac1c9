#include "runtime/abi/buckets.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "runtime/base/error.h"

namespace dtq {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double most_buckets = 65535;

// Rounds away what computing a bound among numbers of up to that size may have added to it.
double tidied(double bound, double size) {
  const int decimals = std::max(14 - static_cast<int>(std::floor(std::log10(size))), 0);
  const std::string text = fmt::format("{:.{}f}", bound, decimals);
  std::from_chars(text.data(), text.data() + text.size(), bound);
  return bound + 0;
}

std::string label_of(double bound) {
  return std::trunc(bound) == bound && std::abs(bound) < 1e20 ? fmt::format("{:.0f}", bound)
                                                              : fmt::format("{:.10g}", bound);
}

}  // namespace

RealBuckets RealBuckets::powers_of_two() {
  RealBuckets buckets;
  buckets.has_zero_label_ = true;
  for (int exponent = -32; exponent <= 64; ++exponent) {
    buckets.bounds_.push_back(std::ldexp(1, exponent));
  }
  return buckets;
}

RealBuckets RealBuckets::linear(double from, double to, double step) {
  const double size = std::max(std::abs(from), std::abs(to));
  const double levels = std::floor(((to - from) / step) + 1e-9);
  if (!(from < to) || !std::isfinite(size)) {
    throw Error("the lower bound must be less than the upper bound");
  }
  if (!(levels >= 1)) {
    throw Error("the step must be positive, and no larger than the range");
  }
  if (levels > most_buckets || step < size * 1e-12) {
    throw Error(
        "that makes over 65535 buckets, or ones too narrow to tell apart; take a larger step");
  }
  RealBuckets buckets;
  buckets.is_mirrored_ = false;
  for (int level = 0; level <= static_cast<int>(levels); ++level) {
    buckets.bounds_.push_back(tidied(from + (level * step), size));
  }
  return buckets;
}

RealBuckets RealBuckets::log_linear(Word factor, Word low, Word high, Word steps) {
  const auto power = [&](double exponent) {
    return std::pow(static_cast<double>(factor), exponent);
  };
  const auto first = static_cast<double>(low);
  const double end = static_cast<double>(high) + 1;
  if (low > high || power(first) < 1e-30 || power(end) > 1e30) {
    throw Error(
        "the low magnitude must not exceed the high one, and the buckets must lie from 1e-30 to "
        "1e30");
  }
  if ((end - first) * static_cast<double>(steps) > most_buckets) {
    throw Error("that makes over 65535 buckets; take fewer steps");
  }
  RealBuckets buckets;
  for (Word magnitude = low; magnitude <= high; ++magnitude) {
    // The steps divide all below the next power; those below this one belong to lower magnitudes.
    const double start = power(static_cast<double>(magnitude));
    const double width = start * static_cast<double>(factor) / static_cast<double>(steps);
    buckets.bounds_.push_back(tidied(start, start));
    for (Word step = (steps / factor) + 1; step < steps; ++step) {
      const double bound = static_cast<double>(step) * width;
      buckets.bounds_.push_back(tidied(bound, bound));
    }
  }
  buckets.bounds_.push_back(tidied(power(end), power(end)));
  return buckets;
}

std::size_t RealBuckets::find(double value) const {
  if (std::isnan(value)) {
    return size() - 1;
  }
  const std::size_t distance =
      std::ranges::upper_bound(bounds_, is_mirrored_ ? std::abs(value) : value) - bounds_.begin();
  if (!is_mirrored_) {
    return distance;
  }
  return value < 0 ? bounds_.size() - distance : bounds_.size() + distance;
}

std::vector<Bucket> RealBuckets::all() const {
  const auto next = [&](std::size_t i) {
    return i + 1 < bounds_.size() ? bounds_[i + 1] : infinity;
  };
  const double first = bounds_[0];
  std::vector<Bucket> buckets;
  if (is_mirrored_) {
    for (std::size_t i = bounds_.size(); i-- > 0;) {
      buckets.push_back({label_of(-bounds_[i]), -bounds_[i], 0, -next(i), -bounds_[i]});
    }
    buckets.front().label.insert(0, "<= ");
    buckets.push_back({has_zero_label_ ? "0" : "abs() < " + label_of(first), 0, 0, -first, first});
  } else {
    buckets.push_back({"< " + label_of(first), (2 * first) - bounds_[1], 0, -infinity, first});
  }
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    buckets.push_back({label_of(bounds_[i]), bounds_[i], 0, bounds_[i], next(i)});
  }
  buckets.back().label.insert(0, ">= ");
  const double nan = std::numeric_limits<double>::quiet_NaN();
  buckets.push_back({"nan", bounds_.back(), 0, nan, nan});
  return buckets;
}

}  // namespace dtq
