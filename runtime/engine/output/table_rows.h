// The rows of row(), as the values of <dtq/results.h>.
#pragma once

#include <dtq/results.h>

#include <cstddef>
#include <string_view>
#include <vector>

#include "runtime/abi/program.h"

namespace dtq {

class StringPool;

// Those that can get rows, in the order in which the script first names them.
std::vector<const TableSpec*> tables_of(const Program& program);

TableResult::Column plain_column(const ColumnSpec& column);
// "ns", "bytes", "percent" or "".
std::string_view name_of(TableResult::Unit unit);

TableResult::Row plain_row(const Action& action, Arguments words, const StringPool& strings);
// About what the row takes of memory.
std::size_t bytes_of(const TableResult::Row& row);

// Keeps a run's rows for its Result, as far as `statesize` has room for them.
class KeptTables {
 public:
  explicit KeptTables(const Program& program);

  void add(const TableSpec& table, const TableResult::Row& row);
  std::vector<TableResult> take() { return std::move(tables_); }

 private:
  std::vector<TableResult> tables_;
  std::size_t room_;
};

}  // namespace dtq
