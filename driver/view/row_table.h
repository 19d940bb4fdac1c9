#pragma once

#include <dtq/results.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "runtime/abi/program.h"
#include "runtime/base/output/json.h"

namespace dtq::view {

// The first rows that row() has added to a table.
class RowTable {
 public:
  explicit RowTable(TableSpec spec) : spec_(std::move(spec)) {}

  const std::string& name() const { return spec_.name; }
  void add(const TableResult::Row& row);
  // As `RowTable` in page/charts.d.ts, in about `budget` bytes.
  void write_json(Json& json, std::size_t budget) const;

 private:
  TableSpec spec_;
  std::vector<TableResult::Row> rows_;
  std::size_t bytes_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace dtq::view
