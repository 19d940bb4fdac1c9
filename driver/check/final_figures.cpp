#include "driver/check/final_figures.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/error.h"

namespace dtq::check {
namespace {

bool is_blank(const AggregationResult& aggregation) {
  return std::ranges::all_of(aggregation.rows,
                             [](const auto& row) { return Amount::of(row) == 0; });
}

}  // namespace

FinalFigures::FinalFigures(const Survey& survey, Listener& next) : next_(next) {
  for (const auto& [name, is_before_end] : survey.resets) {
    prints_[name].may_be_reset_before_end = is_before_end;
  }
}

void FinalFigures::on_report(std::uint64_t time,
                             const std::vector<AggregationResult>& aggregations) {
  for (const AggregationResult& aggregation : aggregations) {
    const auto prints = prints_.find(aggregation.name);
    if (prints != prints_.end() && prints->second.count++ == 0) {
      prints->second.first = aggregation;
    }
  }
  next_.on_report(time, aggregations);
}

FinalFigures::Totals FinalFigures::totals(std::vector<AggregationResult> at_end,
                                          std::span<const TableResult> tables) const {
  for (const TableResult& table : tables) {
    if (table.rows_left_out > 0) {
      throw Error(fmt::format("the table `{}` has too many rows to compare; raise -x statesize",
                              table.name));
    }
  }
  Totals result;
  for (AggregationResult& aggregation : at_end) {
    const auto found = prints_.find(aggregation.name);
    if (found == prints_.end()) {
      continue;
    }
    const Prints& prints = found->second;
    if (prints.count == 1 && is_blank(aggregation) && !is_blank(prints.first)) {
      aggregation = prints.first;
    } else if (prints.may_be_reset_before_end && (prints.count > 0 || !aggregation.rows.empty())) {
      result.piecemeal.push_back(aggregation.name);
    }
  }
  result.snapshot = take_snapshot(at_end, tables);
  for (const std::string& name : result.piecemeal) {
    result.snapshot.erase(name);
  }
  return result;
}

std::string shortening_warning(const std::string& name) {
  return "@" + name +
         " is compared as trunc() leaves it, so a key may appear or go away only because its rank "
         "has changed";
}

}  // namespace dtq::check
