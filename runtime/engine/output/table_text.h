#pragma once

#include <dtq/results.h>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "runtime/abi/program.h"
#include "runtime/base/output/output_file.h"

namespace dtq {

// Lays out rows as text. They wait until it is known how wide their columns must be. Where a table
// goes on after some rows have been written, and a column must grow, the heading is written again.
class TableText {
 public:
  explicit TableText(OutputFile& output) : output_(output) {}

  void add(const TableSpec& table, TableResult::Row row, bool is_from_event);
  // Before any other text. The next row gets a heading.
  void end();
  // These write the rows that wait, and let the table go on. The first bounds their memory.
  void write_if_many();
  void write_before_waiting();
  // Someone at a terminal must not wait for rare rows until the end of a long trace.
  void write_if_awaited();

 private:
  struct ColumnLayout {
    std::size_t width = 0;
    int decimals = 0;
  };
  using Line = std::vector<std::string>;

  void write(bool leaves_room);
  std::vector<Line> waiting_lines();
  // Says whether the columns have moved.
  bool widen(const Line& line);
  void write_line(const Line& line);
  void write_stacks(const TableResult::Row& row);

  OutputFile& output_;
  // Null unless rows are the last thing that the script has printed.
  const TableSpec* table_ = nullptr;
  std::vector<ColumnLayout> layout_;
  bool has_heading_ = false;
  std::vector<TableResult::Row> waiting_;
  std::size_t waiting_bytes_ = 0;
  Time waiting_since_ = 0;
  bool is_from_event_ = false;
};

}  // namespace dtq
