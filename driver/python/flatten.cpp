#include "driver/python/flatten.h"

#include <fmt/core.h>

#include <iterator>
#include <limits>

namespace dtq::python {
namespace {

// An open end has no value.
void add_bounds(TableResult::Row& row, const Bin& bin) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (bin.range) {
    row.insert(row.end(), {bin.range->low, bin.range->high});
  } else if (bin.is_unsigned) {
    row.insert(row.end(),
               {static_cast<std::uint64_t>(bin.low), static_cast<std::uint64_t>(bin.high)});
  } else {
    row.push_back(bin.low == Limits::min() ? std::nullopt : std::optional<Value>(bin.low));
    row.push_back(bin.high == Limits::max() ? std::nullopt : std::optional<Value>(bin.high));
  }
}

}  // namespace

TableResult flatten(AggregationResult aggregation) {
  TableResult table = {aggregation.name, {}};
  for (std::size_t i = 0; !aggregation.rows.empty() && i < aggregation.rows[0].keys.size(); ++i) {
    table.columns.push_back({.name = fmt::format("key{}", i + 1), .is_key = true});
  }
  if (aggregation.is_histogram) {
    table.columns.insert(table.columns.end(), {{"low"}, {"high"}});
  }
  table.columns.push_back({"value"});
  for (AggregationResult::Row& row : aggregation.rows) {
    TableResult::Row cells(std::move_iterator(row.keys.begin()),
                           std::move_iterator(row.keys.end()));
    for (const Bin& bin : row.bins) {
      add_bounds(table.rows.emplace_back(cells), bin);
      table.rows.back().emplace_back(bin.count);
    }
    if (!aggregation.is_histogram) {
      table.rows.emplace_back(std::move(cells)).emplace_back(row.number());
    }
  }
  return table;
}

}  // namespace dtq::python
