#include "driver/view/row_table.h"

#include <algorithm>

#include "driver/formats/amount.h"
#include "driver/view/aggregation_table.h"
#include "driver/view/shown_text.h"
#include "runtime/engine/output/table_cells.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq::view {
namespace {

constexpr std::size_t most_bytes = std::size_t{16} << 20;

void write_cell(Json& json, const std::optional<Value>& cell, const ColumnSpec& column,
                int decimals) {
  if (!cell) {
    json.tuple({"-"});
  } else if (const std::optional<Amount> number = Amount::in(*cell)) {
    json.tuple({number_text(*cell, column, decimals), number->text()});
  } else {
    json.tuple({value_text(*cell)});
  }
}

}  // namespace

void RowTable::add(const TableResult::Row& row) {
  ++count_;
  if (rows_.size() < most_rows && bytes_ < most_bytes) {
    bytes_ += bytes_of(row);
    rows_.push_back(row);
  }
}

void RowTable::write_json(Json& json, std::size_t budget) const {
  std::vector<int> decimals(spec_.columns.size());
  for (const TableResult::Row& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      decimals[i] = std::max(decimals[i], decimals_for(row[i].value_or(0)));
    }
  }
  const auto columns = json.each(spec_.columns, [&](const ColumnSpec& column) {
    using enum ColumnSpec::Form;
    json.object({{"name", shown_name(column.name)},
                 {"unit", column.form == seconds ? "" : name_of(plain_column(column).unit)},
                 {"isNumber", column.form != text && column.form != stack},
                 {"isAmount", !plain_column(column).is_key && column.form != seconds}});
  });
  const auto rows = json.each(rows_, [&, limit = json.size() + budget](const auto& row) {
    std::size_t place = 0;
    if (json.size() < limit) {
      json.write(json.each(row, [&](const std::optional<Value>& cell) {
        write_cell(json, cell, spec_.columns[place], decimals[place]);
        ++place;
      }));
    }
  });
  json.object({{"name", shown_name(spec_.name)},
               {"rowCount", count_},
               {"columns", columns},
               {"rows", rows}});
}

}  // namespace dtq::view
