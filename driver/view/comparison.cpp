#include "driver/view/comparison.h"

#include <algorithm>
#include <span>

#include "driver/formats/weighed_stacks.h"
#include "driver/view/aggregation_table.h"
#include "driver/view/shown_text.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq::view {
namespace {

using check::Change;
using check::Difference;

// As an aggregation, of which a flame graph can be made.
AggregationResult one_run(const Difference& difference, std::optional<Amount> Change::* run) {
  const check::Measure& measure = difference.measure;
  const bool is_weight =
      measure.function == "column" && measure.place == 0 && !measure.is_among_shares;
  AggregationResult aggregation;
  aggregation.function = is_weight ? "sum" : measure.function;
  for (const Change& change : difference.changes) {
    AggregationResult::Row& row = aggregation.rows.emplace_back();
    row.keys = change.cell.keys;
    const Amount amount = (change.*run).value_or(0);
    if (amount.is_real()) {
      row.real = amount.real();
    } else {
      row.value = static_cast<std::int64_t>(amount.integer());
    }
  }
  return aggregation;
}

void write_change(Json& json, const Change& change) {
  const auto keys =
      json.each(change.cell.keys, [&](const Value& key) { json.write(value_text(key)); });
  const Bounds bounds = change.cell.bucket.value_or(Bounds());
  json.object({{"keys", keys},
               {"bucket", std::array{bounds.low, bounds.high}, change.cell.bucket.has_value()},
               {"isReal", true, bounds.low.is_real()},
               {"old", change.before.value_or(0).text(), change.before.has_value()},
               {"new", change.after.value_or(0).text(), change.after.has_value()}});
}

void write_difference(Json& json, const Difference& difference, TableResult::Unit unit,
                      std::size_t budget) {
  const check::Measure& measure = difference.measure;
  const bool is_column = check::is_of_table(difference.name);
  const std::span<const Change> changes(difference.changes.data(),
                                        std::min(difference.changes.size(), most_rows));
  const auto rows = json.each(changes, [&, limit = json.size() + (budget / 2)](const Change& one) {
    if (json.size() < limit) {
      write_change(json, one);
    }
  });
  const auto key_names =
      json.each(measure.key_names, [&](const std::string& name) { json.write(shown_name(name)); });
  const std::string title =
      is_column ? measure.table : fmt::format("@{} = {}()", difference.name, measure.function);
  json.begin({{"title", shown_name(title)},
              {"column", shown_name(measure.column)},
              {"unit", name_of(is_column ? measure.unit : unit)},
              {"keyNames", key_names},
              {"rowCount", difference.changes.size()},
              {"rows", rows}});
  if (!changes.empty() && std::ranges::any_of(changes[0].cell.keys, is_stack)) {
    const std::array runs = {one_run(difference, &Change::before),
                             one_run(difference, &Change::after)};
    const auto trees = json.each(
        runs, [&](const AggregationResult& run) { json.write(flame_of(run, budget / 4)); });
    json.add({{"trees", trees, std::ranges::all_of(runs, has_flame)}});
  }
  json.end();
}

}  // namespace

void Comparison::write_json(Json& json, std::size_t budget) const {
  const auto tables = json.each(differences, [&](const Difference& difference) {
    write_difference(json, difference, unit_of(units, difference.name),
                     budget / 3 / differences.size());
  });
  json.object({{"old", [&] { old_trace.write_json(json, budget); }}, {"tables", tables}});
}

}  // namespace dtq::view
