#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string>

namespace dtq {

// The fewest digits that read back as the same double; or "nan", "inf" or "-inf".
inline std::string real_text(double real) {
  return std::isnan(real) ? "nan" : fmt::format("{}", real);
}

}  // namespace dtq
