#include "runtime/engine/output/table_text.h"

#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/base/clock.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/table_cells.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq {
namespace {

using Form = ColumnSpec::Form;

// One long name must not push all other rows' cells off the screen.
constexpr std::size_t widest_column = 80;
constexpr std::size_t most_waiting_bytes = std::size_t{1} << 20;

std::string cell_text(const std::optional<Value>& cell, const ColumnSpec& column, int decimals) {
  if (column.form == Form::stack) {
    return "";
  }
  if (!cell) {
    return "-";
  }
  const auto* text = std::get_if<std::string>(&*cell);
  return text != nullptr ? visible(*text) : number_text(*cell, column, decimals);
}

// Enough for most of the cells that are yet to come. A thread's name has up to 15 bytes.
std::size_t usual_width(const ColumnSpec& column) {
  if (column.form == Form::text) {
    return 15;
  }
  return column.form == Form::seconds ? column.decimals + 4 : 7;
}

}  // namespace

void TableText::add(const TableSpec& table, TableResult::Row row, bool is_from_event) {
  if (table_ != &table) {
    const bool follows_another = table_ != nullptr;
    end();
    output_.text() += follows_another || output_.is_within_line() ? "\n" : "";
    table_ = &table;
    layout_.assign(table.columns.size(), {});
    has_heading_ = false;
  }
  is_from_event_ = is_from_event;
  waiting_since_ = waiting_.empty() ? read_clock(CLOCK_MONOTONIC) : waiting_since_;
  waiting_bytes_ += bytes_of(row);
  waiting_.push_back(std::move(row));
}

void TableText::end() {
  write(false);
  table_ = nullptr;
}

void TableText::write_if_many() {
  if (waiting_bytes_ >= most_waiting_bytes) {
    write(false);
  }
}

void TableText::write_before_waiting() {
  write(is_from_event_ || waiting_.size() == 1);
}

void TableText::write_if_awaited() {
  constexpr Time patience = 500'000'000;
  if (!waiting_.empty() && read_clock(CLOCK_MONOTONIC) - waiting_since_ > patience &&
      isatty(output_.descriptor()) == 1) {
    write_before_waiting();
  }
}

void TableText::write(bool leaves_room) {
  if (waiting_.empty()) {
    return;
  }
  const std::vector<Line> lines = waiting_lines();
  Line heading;
  for (const ColumnSpec& column : table_->columns) {
    if (leaves_room && !has_heading_) {
      layout_[heading.size()].width = usual_width(column);
    }
    heading.push_back(column.form == Form::stack ? "" : visible(column.name));
  }
  bool needs_heading = widen(heading) || !has_heading_;
  for (const Line& line : lines) {
    needs_heading |= widen(line);
  }
  if (needs_heading) {
    write_line(heading);
  }
  has_heading_ = true;
  const std::vector<TableResult::Row> rows = std::exchange(waiting_, {});
  waiting_bytes_ = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    write_line(lines[i]);
    write_stacks(rows[i]);
    output_.flush_if_large();
  }
}

std::vector<TableText::Line> TableText::waiting_lines() {
  for (const TableResult::Row& row : waiting_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      layout_[i].decimals = std::max(layout_[i].decimals, row[i] ? decimals_for(*row[i]) : 0);
    }
  }
  std::vector<Line> lines;
  for (const TableResult::Row& row : waiting_) {
    Line& line = lines.emplace_back(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      line[i] = cell_text(row[i], table_->columns[i], layout_[i].decimals);
    }
  }
  return lines;
}

bool TableText::widen(const Line& line) {
  bool has_moved = false;
  bool is_last = true;
  for (std::size_t i = line.size(); i-- > 0;) {
    const Form form = table_->columns[i].form;
    const std::size_t width = shown_width(line[i]);
    if (width > layout_[i].width && width <= widest_column && !(is_last && form == Form::text)) {
      layout_[i].width = width;
      has_moved = true;
    }
    is_last &= form == Form::stack;
  }
  return has_moved;
}

void TableText::write_line(const Line& line) {
  std::string& out = output_.text();
  // Blanks are written only before something else.
  std::size_t blanks = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const Form form = table_->columns[i].form;
    if (form == Form::stack) {
      continue;
    }
    const std::size_t width = layout_[i].width;
    const std::size_t padding = width - std::min(width, shown_width(line[i]));
    blanks += form == Form::text ? 0 : padding;
    if (!line[i].empty()) {
      out.append(std::exchange(blanks, 0), ' ');
      out += line[i];
    }
    blanks += (form == Form::text ? padding : 0) + 2;
  }
  out += '\n';
}

void TableText::write_stacks(const TableResult::Row& row) {
  for (const std::optional<Value>& cell : row) {
    if (const auto* stack = cell ? std::get_if<Stack>(&*cell) : nullptr) {
      for (const std::string& frame : stack->frames) {
        append(output_.text(), "    {}\n", visible(frame));
      }
    }
  }
}

}  // namespace dtq
