#include "runtime/trace/formats/csv/dialect.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "runtime/trace/formats/csv/row_splitter.h"
#include "runtime/trace/formats/logs/dates.h"
#include "runtime/trace/formats/logs/roles.h"
#include "runtime/trace/formats/records/field_table.h"

namespace dtq::csv {
namespace {

constexpr std::size_t max_title_rows = 30;
constexpr std::size_t max_rows = max_title_rows + 34;
constexpr std::size_t max_heading_length = 200;

struct Row {
  std::vector<std::string> cells;
  std::size_t filled_width;
  std::size_t end;
  std::size_t last_line;
};

// The first rows that are not empty.
std::vector<Row> first_rows(std::string_view head, char delimiter, bool is_whole) {
  RowSplitter splitter(delimiter);
  std::vector<Row> rows;
  std::size_t lines = 0;
  for (std::size_t at = 0; at < head.size() && rows.size() < max_rows;) {
    if (splitter.split(head.substr(at), is_whole) == RowSplitter::Outcome::needs_more) {
      break;
    }
    at += splitter.length();
    lines += splitter.line_count();
    const std::span<const std::string_view> cells = splitter.cells();
    if (splitter.filled_width() > 0 && !cells[0].starts_with("```") &&
        !cells[0].starts_with("sep=")) {
      rows.push_back({{cells.begin(), cells.end()}, splitter.filled_width(), at, lines});
    }
  }
  return rows;
}

bool is_data(const std::string& cell) {
  return records::to_number({records::Value::Kind::cell, cell}, 0, '.') ||
         records::to_number({records::Value::Kind::cell, cell}, 0, ',') ||
         logs::parse_date(cell, DateOrder::unknown);
}

bool is_heading(const std::string& cell) {
  const auto is_odd = [](unsigned char c) {
    return (c < ' ' && c != '\n' && c != '\r') || c == '{' || c == '}' || c == '"';
  };
  return cell.size() <= max_heading_length && !is_data(cell) && std::ranges::none_of(cell, is_odd);
}

struct Candidate {
  std::size_t row;
  std::size_t headings = 0;
  std::size_t usual_names = 0;

  auto merit() const { return std::tuple(headings, usual_names); }
};

std::optional<Candidate> as_header(std::span<const Row> rows, std::size_t index) {
  Candidate candidate = {index};
  std::size_t others = 0;
  for (const std::string& cell : rows[index].cells) {
    candidate.headings += cell.empty() ? 0 : 1;
    others += is_heading(cell) ? 0 : 1;
    candidate.usual_names += logs::usual_name(records::path_of_key(cell)) ? 1 : 0;
  }
  // Beside usual names, a heading can be a number: a year, or a percentile.
  const bool is_header = others == 0 || (index == 0 && candidate.usual_names >= 2);
  return is_header && candidate.headings >= 2 ? std::optional(candidate) : std::nullopt;
}

// A later row of words may be data, so it takes usual names to displace a header that has some.
bool outranks(const Candidate& later, const Candidate& earlier) {
  return later.merit() > earlier.merit() && later.usual_names >= earlier.usual_names;
}

// The best of the rows above the data.
std::optional<Candidate> find_header(std::span<const Row> rows) {
  std::size_t widest = 0;
  for (const Row& row : rows) {
    widest = std::max(widest, row.filled_width);
  }
  std::optional<Candidate> best;
  for (std::size_t i = 0; i < std::min(rows.size(), max_title_rows + 1); ++i) {
    const std::optional<Candidate> candidate = as_header(rows, i);
    if (candidate && (!best || outranks(*candidate, *best))) {
      best = candidate;
    }
    const bool is_full_of_data = !candidate && (rows[i].filled_width > 2 || widest == 2) &&
                                 std::ranges::any_of(rows[i].cells, is_data);
    if (is_full_of_data && (best || rows[i].filled_width == widest)) {
      break;
    }
  }
  return best;
}

bool has_column_of_data(std::span<const Row* const> body, std::size_t width) {
  for (std::size_t column = 0; column < width; ++column) {
    const std::size_t count =
        std::ranges::count_if(body, [&](const Row* row) { return is_data(row->cells[column]); });
    if (count * 2 > body.size()) {
      return true;
    }
  }
  return false;
}

bool is_table(std::span<const Row> rows, const Candidate& header, bool is_whole) {
  const std::size_t width = rows[header.row].filled_width;
  const std::span<const Row> below = rows.subspan(header.row + 1);
  std::vector<const Row*> body;
  for (const Row& row : below) {
    // A program may have added a column since it wrote the header. The reader tells of such rows.
    const bool may_be_wider =
        !body.empty() && header.usual_names > 0 && header.row == 0 && is_whole;
    if (row.cells.size() >= width &&
        (may_be_wider || row.filled_width <= rows[header.row].cells.size())) {
      body.push_back(&row);
    }
  }
  const bool has_data = has_column_of_data(body, width);
  if (!is_whole && rows.size() < max_rows) {
    return header.usual_names > 0 && has_data && body.size() == below.size();
  }
  // The less there is to go by, the more regular the rows must be.
  const auto fit = [&](std::size_t percent) { return body.size() * 100 >= below.size() * percent; };
  if (header.usual_names > 0 && has_data) {
    return fit(50);
  }
  if (header.usual_names > 0) {
    return header.row == 0 && fit(75);
  }
  return has_data && fit(90) && (header.row == 0 || body.size() > header.row);
}

// Goes by the numbers that make sense with only one of the marks. Spreadsheets that write a decimal
// comma part their cells with semicolons.
char find_decimal_mark(std::span<const Row> body, char delimiter) {
  bool needs_point = false;
  bool needs_comma = false;
  for (const Row& row : body) {
    for (const std::string& cell : row.cells) {
      const records::Value value = {records::Value::Kind::cell, cell};
      const bool with_point = to_number(value, 0, '.').has_value();
      const bool with_comma = to_number(value, 0, ',').has_value();
      needs_point |= with_point && !with_comma;
      needs_comma |= with_comma && !with_point && cell.find(',') != std::string::npos;
    }
  }
  if (!needs_point && !needs_comma && delimiter == ';') {
    return records::either_mark;
  }
  if (needs_point == needs_comma || (needs_comma && delimiter != ';')) {
    return 0;
  }
  return needs_point ? '.' : ',';
}

}  // namespace

std::optional<Dialect> find_dialect(std::string_view head, bool is_whole) {
  std::optional<Dialect> dialect;
  std::optional<Candidate> best;
  for (const char delimiter : {',', '\t', ';', '|'}) {
    std::vector<Row> rows = first_rows(head, delimiter, is_whole);
    const std::optional<Candidate> header = find_header(rows);
    if (header && (!best || header->merit() > best->merit()) && is_table(rows, *header, is_whole)) {
      Row& row = rows[header->row];
      best = header;
      dialect = {
          delimiter,   std::move(row.cells),
          row.end,     row.last_line,
          header->row, find_decimal_mark(std::span(rows).subspan(header->row + 1), delimiter)};
    }
  }
  return dialect;
}

}  // namespace dtq::csv
