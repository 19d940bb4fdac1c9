#pragma once

#include <cstdint>
#include <string>

namespace dtq::records {

// Where a record begins, for messages.
struct Place {
  const char* unit = "line";
  std::uint64_t number = 0;

  std::string text() const { return unit + (' ' + std::to_string(number)); }
};

}  // namespace dtq::records
