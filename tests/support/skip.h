// doctest can skip a test only before it begins. These are counted as skipped while they run.
#pragma once

#include <optional>
#include <string>
#include <string_view>

// Ends the test or the subcase, and says why, if there is an obstacle.
#define SKIP_IF(obstacle)                                          \
  if (const std::optional<std::string> skip_reason = (obstacle)) { \
    ::dtq::test::count_as_skipped(*skip_reason);                   \
    return;                                                        \
  }

namespace dtq::test {

void count_as_skipped(std::string_view reason);

}  // namespace dtq::test
