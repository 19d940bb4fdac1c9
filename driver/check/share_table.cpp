#include "driver/check/share_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "driver/formats/markdown.h"
#include "runtime/base/output/output_file.h"
#include "runtime/base/output/visible_text.h"

namespace dtq::check {
namespace {

using Row = std::vector<Change>;

constexpr std::size_t rows_always_shown = 20;
constexpr int least_shown_percent = 1;

// The columns that both runs have, in their order.
std::vector<std::pair<const Figures*, const Figures*>> columns_of(const std::string& table,
                                                                  const Snapshot& before,
                                                                  const Snapshot& after) {
  std::vector<std::pair<const Figures*, const Figures*>> columns;
  for (const auto& [name, figures] : after) {
    if (figures.measure.is_among_shares && figures.measure.table == table &&
        before.contains(name)) {
      columns.emplace_back(&before.at(name), &figures);
    }
  }
  std::ranges::sort(columns, {}, [](const auto& column) { return column.second->measure.place; });
  return columns;
}

ShareTable compare(const std::string& name, const Snapshot& before, const Snapshot& after,
                   bool only_changed) {
  const auto columns = columns_of(name, before, after);
  ShareTable table = {name, {}};
  std::map<Cell, Row> rows;
  for (const auto& [earlier, later] : columns) {
    for (const Change& change : pair_up(*earlier, *later)) {
      Row& row =
          rows.try_emplace(change.cell, columns.size(), Change{change.cell, {}, {}}).first->second;
      row[table.columns.size()] = change;
    }
    table.columns.push_back(later->measure);
  }
  for (auto& [cell, row] : rows) {
    if (!only_changed || !std::ranges::all_of(row, &Change::is_none)) {
      table.rows.push_back(std::move(row));
    }
  }
  std::ranges::sort(table.rows, [](const Row& a, const Row& b) {
    return a[0].size() != b[0].size() ? a[0].size() > b[0].size() : a[0].cell < b[0].cell;
  });
  return table;
}

bool is_small(const ShareTable& table, const Row& row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    const Amount most =
        std::max(row[i].before.value_or(0).magnitude(), row[i].after.value_or(0).magnitude());
    if (table.columns[i].unit == TableResult::Unit::percent && most >= least_shown_percent) {
      return false;
    }
  }
  return true;
}

std::vector<std::string> number_cells(const ShareTable& table, const Row& row) {
  std::vector<std::string> cells;
  for (std::size_t i = 0; i < row.size(); ++i) {
    for (const std::optional<Amount>& value : {row[i].before, row[i].after}) {
      cells.push_back(value ? table.columns[i].text_of(*value) : "-");
    }
  }
  cells.insert(cells.begin() + 2,
               row[0].is_none() ? "" : fmt::format("{:+.2f}", row[0].amount().real()));
  return cells;
}

// What text and Markdown both show.
struct Sheet {
  std::string title;
  // Of the columns of numbers.
  std::vector<std::string> headings = {"OLD", "NEW", "CHANGE"};
  std::vector<std::pair<std::vector<std::string>, std::vector<Value>>> numbers_and_keys;
  std::string remark;

  explicit Sheet(const ShareTable& table)
      : title(visible(table.name + '.' + table.columns[0].column)) {
    for (const Measure& measure : std::span(table.columns).subspan(1)) {
      headings.push_back("OLD " + visible(measure.column));
      headings.push_back("NEW " + visible(measure.column));
    }
    for (const Row& row : table.rows) {
      if (numbers_and_keys.size() < rows_always_shown || !is_small(table, row)) {
        numbers_and_keys.emplace_back(number_cells(table, row), row[0].cell.keys);
      }
    }
    if (const std::size_t count = table.rows.size() - numbers_and_keys.size(); count > 0) {
      remark =
          fmt::format("Rows left out, each below {}% in both runs: {}. CSV and JSON have all.\n",
                      least_shown_percent, count);
    }
  }
};

}  // namespace

std::vector<ShareTable> find_share_tables(const Snapshot& before, const Snapshot& after,
                                          bool only_changed) {
  std::vector<ShareTable> tables;
  for (const auto& [name, figures] : after) {
    if (figures.measure.is_leading_share() && before.contains(name)) {
      tables.push_back(compare(figures.measure.table, before, after, only_changed));
    }
  }
  std::erase_if(tables, [](const ShareTable& table) { return table.rows.empty(); });
  return tables;
}

std::string share_text(const ShareTable& table) {
  const Sheet sheet(table);
  std::vector<std::size_t> widths;
  std::ranges::transform(sheet.headings, std::back_inserter(widths), shown_width);
  for (const auto& [numbers, keys] : sheet.numbers_and_keys) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], numbers[i].size());
    }
  }
  std::string text = fmt::format("\n{}\n", sheet.title);
  const auto add_line = [&](const std::vector<std::string>& numbers, std::string_view keys) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      append(text, "{:>{}}  ", numbers[i], widths[i]);
    }
    text += keys;
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  };
  add_line(sheet.headings, visible(fmt::to_string(fmt::join(table.columns[0].key_names, ", "))));
  for (const auto& [numbers, keys] : sheet.numbers_and_keys) {
    add_line(numbers, keys_text(keys));
  }
  return text + sheet.remark;
}

std::string share_markdown(const ShareTable& table) {
  Sheet sheet(table);
  std::vector<MarkdownColumn> columns;
  for (const std::string& name : table.columns[0].key_names) {
    columns.push_back({name});
  }
  for (const auto& [numbers, keys] : sheet.numbers_and_keys) {
    columns.resize(std::max(columns.size(), keys.size()));
  }
  const std::size_t key_count = columns.size();
  for (const std::string& heading : sheet.headings) {
    columns.push_back({heading, true});
  }
  std::string text = fmt::format("\n{}\n\n{}", code_span(sheet.title), markdown_heading(columns));
  for (auto& [numbers, keys] : sheet.numbers_and_keys) {
    std::vector<std::string> cells;
    std::ranges::transform(keys, std::back_inserter(cells), markdown_cell);
    cells.resize(key_count);
    std::ranges::move(numbers, std::back_inserter(cells));
    text += markdown_row(cells);
  }
  return sheet.remark.empty() ? text : text + '\n' + sheet.remark;
}

}  // namespace dtq::check
