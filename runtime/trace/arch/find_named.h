#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <string_view>

namespace dtq {

// The row of a constant table that has that `name`, or null. The index is made on first use.
template <const auto& Table>
const auto* find_named(std::string_view name) {
  static const auto by_name = [] {
    boost::unordered_flat_map<std::string_view, decltype(Table.data())> all;
    for (const auto& row : Table) {
      all.emplace(row.name, &row);
    }
    return all;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

}  // namespace dtq
