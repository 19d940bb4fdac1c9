// The units in which numbers are shown, from the smallest.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "runtime/base/word.h"

namespace dtq {

struct ShownUnit {
  const char* name;
  std::int64_t size;
};

inline constexpr auto shown_time_units =
    std::to_array<ShownUnit>({{"ns", 1}, {"us", 1'000}, {"ms", 1'000'000}, {"s", 1'000'000'000}});
inline constexpr auto shown_size_units = std::to_array<ShownUnit>({{"B", 1},
                                                                   {"KiB", 1L << 10},
                                                                   {"MiB", 1L << 20},
                                                                   {"GiB", 1L << 30},
                                                                   {"TiB", 1L << 40},
                                                                   {"PiB", 1L << 50},
                                                                   {"EiB", 1L << 60}});

// A word times 100 times ten to this power still fits in a Wide.
inline constexpr Word most_shown_decimals = 15;

// Such as "0.45". Halves are rounded away from zero. The divisor is not 0.
std::string decimal_text(Wide dividend, Wide divisor, Word decimals);

// With three digits, in the first unit that is large enough once they are rounded: "1.23us".
std::string unit_text(Wide number, std::span<const ShownUnit> units);

}  // namespace dtq
