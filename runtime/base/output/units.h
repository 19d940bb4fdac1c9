// The units in which numbers are shown, from the smallest.
#pragma once

#include <array>
#include <cstdint>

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

}  // namespace dtq
