#pragma once

#include <algorithm>
#include <optional>

namespace dtq {

// What a small table of pairs has for a key.
template <typename Table, typename Key>
constexpr auto look_up(const Table& table, const Key& key) {
  const auto found = std::ranges::find_if(table, [&](const auto& row) { return row.first == key; });
  return found == std::end(table) ? std::nullopt : std::optional(found->second);
}

}  // namespace dtq
