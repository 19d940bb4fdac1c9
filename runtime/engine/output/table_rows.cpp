#include "runtime/engine/output/table_rows.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "runtime/engine/output/plain_values.h"

namespace dtq {
namespace {

using Form = ColumnSpec::Form;

TableResult::Unit unit_of(Form form) {
  switch (form) {
    case Form::duration:
    case Form::seconds:
      return TableResult::Unit::nanoseconds;
    case Form::size:
      return TableResult::Unit::bytes;
    case Form::percent:
      return TableResult::Unit::percent;
    default:
      return TableResult::Unit::none;
  }
}

}  // namespace

std::vector<const TableSpec*> tables_of(const Program& program) {
  std::vector<const TableSpec*> tables;
  for (const Action& action : program.actions) {
    if (action.row && !action.is_dead && std::ranges::count(tables, action.row->table.get()) == 0) {
      tables.push_back(action.row->table.get());
    }
  }
  return tables;
}

TableResult::Column plain_column(const ColumnSpec& column) {
  const Form form = column.form;
  return {column.name, unit_of(form),
          form == Form::text || form == Form::stack || form == Form::key};
}

std::string_view name_of(TableResult::Unit unit) {
  constexpr std::array names = {"", "ns", "bytes", "percent"};
  return names.at(static_cast<std::size_t>(unit));
}

TableResult::Row plain_row(const Action& action, Arguments words, const StringPool& strings) {
  const RowSpec& spec = *action.row;
  TableResult::Row row;
  row.reserve(spec.have_null_flags.size());
  std::size_t next = 0;
  for (const ColumnSpec& column : spec.table->columns) {
    const Type type = action.types[next];
    const Word word = words[next++];
    const bool is_flagged = spec.have_null_flags[row.size()] && words[next++] != 0;
    const bool is_share_of_nothing =
        column.form == Form::percent && type.is_real() && std::isnan(real_of(word));
    if (is_flagged || is_share_of_nothing || (type.is_string() && word == null_string)) {
      row.emplace_back();
    } else {
      row.emplace_back(plain_value(type, word, strings));
    }
  }
  return row;
}

std::size_t bytes_of(const TableResult::Row& row) {
  std::size_t bytes = sizeof(TableResult::Row);
  for (const std::optional<Value>& cell : row) {
    bytes += sizeof(cell);
    if (const auto* text = cell ? std::get_if<std::string>(&*cell) : nullptr) {
      bytes += text->size();
    } else if (const auto* stack = cell ? std::get_if<Stack>(&*cell) : nullptr) {
      for (const std::string& frame : stack->frames) {
        bytes += sizeof(std::string) + frame.size();
      }
    }
  }
  return bytes;
}

KeptTables::KeptTables(const Program& program) : room_(program.options.state_size) {
  for (const TableSpec* spec : tables_of(program)) {
    tables_.push_back({spec->name, {}});
    std::ranges::transform(spec->columns, std::back_inserter(tables_.back().columns), plain_column);
  }
}

void KeptTables::add(const TableSpec& table, const TableResult::Row& row) {
  TableResult& kept = *std::ranges::find(tables_, table.name, &TableResult::name);
  room_ -= std::min(room_, bytes_of(row));
  if (room_ > 0) {
    kept.rows.push_back(row);
  } else {
    ++kept.rows_left_out;
  }
}

}  // namespace dtq
