#pragma once

#include <span>

#include "runtime/base/word.h"

namespace dtq {

// The population's standard deviation, rounded down. `squares` is their sum, the low word first.
Wide standard_deviation(Word count, Wide sum, std::span<const Word, 3> squares);

}  // namespace dtq
