#pragma once

#include <cstddef>

namespace dtq {

// The `statesize` option: how much a script's variables, aggregations and strings may take.
struct MemoryBudget {
  std::size_t limit;
  std::size_t table_bytes = 0;
  // As of the last sweep, so that strings which are merely passing through do not count.
  std::size_t string_bytes = 0;

  std::size_t used() const { return table_bytes + string_bytes; }
  bool has_room_for(std::size_t bytes) const { return used() + bytes <= limit; }
};

}  // namespace dtq
