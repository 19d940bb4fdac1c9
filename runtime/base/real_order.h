#pragma once

#include <cmath>
#include <limits>

#include "runtime/base/word.h"

namespace dtq {

// An integer that sorts as the double does, with -0 the same as 0, and every NaN above infinity.
// What ranks, counts or compares integers thus serves for doubles too.
inline Word ordered_of(double real) {
  const Word magnitude =
      word_of(std::isnan(real) ? std::numeric_limits<double>::quiet_NaN() : std::abs(real));
  return real < 0 ? -magnitude : magnitude;
}

inline double real_of_ordered(Wide ordered) {
  const double magnitude = real_of(static_cast<Word>(ordered < 0 ? -ordered : ordered));
  return ordered < 0 ? -magnitude : magnitude;
}

}  // namespace dtq
