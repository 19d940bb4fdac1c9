#include "runtime/trace/formats/csv/csv_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/base/input/input.h"
#include "runtime/base/input/line_reader.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/formats/csv/row_splitter.h"
#include "runtime/trace/formats/logs/dates.h"
#include "runtime/trace/formats/logs/layout.h"
#include "runtime/trace/formats/logs/log_reader.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq {
namespace {

using csv::RowSplitter;

constexpr std::string_view delimiters = ",\t;|";
constexpr std::size_t max_title_rows = 30;
constexpr std::size_t max_rows = max_title_rows + 34;
constexpr std::size_t max_heading_length = 200;
constexpr std::size_t max_row_length = LineReader::max_length;

// How one table is laid out.
struct Dialect {
  char delimiter;
  std::vector<std::string> headings;
  // The bytes and the lines up to the end of the header.
  std::size_t header_end;
  std::size_t header_lines;
  // Rows of text above the header.
  std::size_t title_rows;
  // '.' or ',' if the first rows leave no doubt; else 0, or with semicolons records::either_mark.
  char decimal_mark;
};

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
    std::vector<std::string> cells(splitter.width());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i] = splitter.cell(i);
    }
    if (splitter.filled_width() > 0 && !cells[0].starts_with("```") &&
        !cells[0].starts_with("sep=")) {
      rows.push_back({std::move(cells), splitter.filled_width(), at, lines});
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

// Finds the header of a table, if the text is one. Nearly any text can be cut at its commas, so
// most rows must be as wide as the header, and it must name a usual column or one of numbers.
std::optional<Dialect> find_dialect(std::string_view head, bool is_whole) {
  std::optional<Dialect> dialect;
  std::optional<Candidate> best;
  for (const char delimiter : delimiters) {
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

// The first rows, cut at one delimiter.
struct Cut {
  char delimiter = ',';
  std::vector<Row> rows;
  // How many of them have the width that is sought.
  std::size_t fitting = 0;
};

// The cut that gives most rows this many cells, or with 0 as many as the first row, if that has
// two.
Cut best_cut(std::string_view head, std::size_t width) {
  std::optional<Cut> best;
  for (const char delimiter : delimiters) {
    Cut cut = {delimiter, first_rows(head, delimiter, true)};
    const std::size_t first = cut.rows.empty() ? 0 : cut.rows[0].cells.size();
    const std::size_t sought = width > 0 ? width : std::max<std::size_t>(first, 2);
    cut.fitting = std::ranges::count_if(cut.rows, [&](const Row& row) {
      return row.filled_width <= sought && sought <= row.cells.size();
    });
    if (!best || cut.fitting > best->fitting) {
      best = std::move(cut);
    }
  }
  return best.value_or(Cut());
}

Dialect dialect_without_header(const Input& input, const std::vector<std::string>& headings) {
  const Cut cut = best_cut(input.window(), headings.size());
  if (cut.fitting == 0 && !cut.rows.empty()) {
    throw Error(fmt::format("--columns names {}, but the first row of {} has {}",
                            counted(headings.size(), "column"), input.name(),
                            best_cut(input.window(), 0).rows.at(0).cells.size()));
  }
  return {cut.delimiter, headings, 0, 0, 0, find_decimal_mark(cut.rows, cut.delimiter)};
}

// For text that is a table only because the user says so.
Dialect dialect_of_first_row(const Input& input, TraceReport& report) {
  const Cut cut = best_cut(input.window(), 0);
  if (cut.rows.empty()) {
    throw Error(fmt::format("{} has no rows", input.name()));
  }
  const Row& header = cut.rows[0];
  if (std::ranges::any_of(header.cells, is_data)) {
    report.add_notice(Notice::remark(
        "header-assumed", "{}: line {} is taken to be the header; if there is none, give --columns",
        input.name(), header.last_line));
  }
  return {cut.delimiter,
          header.cells,
          header.end,
          header.last_line,
          0,
          find_decimal_mark(std::span(cut.rows).subspan(1), cut.delimiter)};
}

// The window is the head that was recognised.
Dialect dialect_of(const Input& input, const ReadOptions& options, TraceReport& report) {
  if (!options.headings.empty()) {
    return dialect_without_header(input, options.headings);
  }
  std::optional<Dialect> dialect = find_dialect(input.window(), false);
  dialect = dialect ? dialect : find_dialect(input.window(), true);
  return dialect ? *dialect : dialect_of_first_row(input, report);
}

class CsvRecords final : public logs::RecordReader {
 public:
  // The input stands after the header.
  CsvRecords(Input& input, records::FieldTable& table, TraceReport& report, const Dialect& dialect)
      : RecordReader(input, table, report), dialect_(dialect), splitter_(dialect.delimiter) {
    for (const std::string& heading : dialect.headings) {
      const std::string number = std::to_string(fields_.size() + 1);
      fields_.push_back(table.add_member(
          {}, number, heading.empty() ? "column_" + number : records::path_of_key(heading)));
      least_width_ = heading.empty() ? least_width_ : fields_.size();
    }
  }

  ReadStatus next() override {
    return take_found_row() && take_row() ? ReadStatus::ready : next_slowly();
  }

  records::Place place() const override { return {"line", dialect_.header_lines + line_}; }

 private:
  [[gnu::always_inline]] bool take_found_row() {
    if (input_.offset() != row_end_ || !splitter_.split_next(input_.window())) [[unlikely]] {
      return false;
    }
    line_ = input_.count_lines(1);
    consume();
    return true;
  }

  [[gnu::always_inline]] void consume() {
    ends_with_cr_ = input_.window()[splitter_.length() - 1] == '\r';
    input_.consume(splitter_.length());
    row_end_ = input_.offset();
  }

  [[gnu::noinline]] ReadStatus next_slowly() {
    ReadStatus status = ReadStatus::ready;
    do {
      status = take_found_row() ? ReadStatus::ready : next_row();
    } while (status == ReadStatus::ready && !take_row());
    return status;
  }

  ReadStatus next_row() {
    while (!input_.window().empty() || !has_ended_) {
      const bool is_too_long = input_.window().size() > max_row_length;
      const RowSplitter::Outcome outcome =
          splitter_.split(input_.window(), has_ended_ || is_too_long);
      if (outcome == RowSplitter::Outcome::needs_more) {
        if (!read_more()) {
          return ReadStatus::pending;
        }
      } else if (consume_row(outcome)) {
        return ReadStatus::ready;
      }
    }
    return ReadStatus::ended;
  }

  // False, once, in place of waiting for a pipe's writer.
  [[gnu::noinline]] bool read_more() {
    // A row is split anew after each read, so a long one must not grow in small steps.
    constexpr std::size_t long_row = std::size_t{256} << 10;
    const std::size_t size = input_.window().size();
    const ReadStatus status = input_.await_more();
    if (status == ReadStatus::ready && size > long_row) {
      input_.fill(std::min(2 * size, max_row_length + 1));
    }
    has_ended_ = status == ReadStatus::ended;
    return status != ReadStatus::pending;
  }

  // Says whether the row is whole.
  bool consume_row(RowSplitter::Outcome outcome) {
    const std::size_t length = splitter_.length();
    const char last = input_.window()[length - 1];
    const bool is_terminated = last == '\n' || last == '\r';
    const bool is_rest_of_line = std::exchange(is_within_line_, !is_terminated);
    const bool is_half_of_crlf =
        input_.offset() == row_end_ && ends_with_cr_ && length == 1 && last == '\n';
    consume();
    line_ = input_.lines() + 1;
    input_.count_lines(is_terminated && !is_half_of_crlf ? splitter_.line_count() : 0);
    if (is_rest_of_line || (!is_terminated && (input_.was_stopped() || input_.damage()))) {
      return false;
    }
    if (length > max_row_length) {
      return skip(fmt::format("a row of over {} MiB", max_row_length >> 20));
    }
    return outcome == RowSplitter::Outcome::row || skip("a quote that is never closed");
  }

  [[gnu::always_inline]] bool take_row() {
    const std::string_view first = splitter_.cell(0);
    const std::size_t width = splitter_.width();
    if ((width != fields_.size() || first.empty() || is_same_name(first, first_heading_)) &&
        !is_record()) [[unlikely]] {
      return false;
    }
    if (wanted_version_ != table_.version() || !are_all_present_) [[unlikely]] {
      begin_record();
    }
    const char* const end = input_.window().data();
    table_.set_padded({end - splitter_.length(), end});
    for (const auto [column, field] : present_) {
      table_.replace(field, splitter_.cell(column));
    }
    return true;
  }

  [[gnu::noinline]] bool is_record() {
    if (splitter_.filled_width() == 0 || is_header()) {
      return false;
    }
    if (splitter_.width() >= least_width_ && splitter_.filled_width() <= fields_.size()) {
      return true;
    }
    const bool is_remark =
        splitter_.cell(0).starts_with('#') || splitter_.cell(0).starts_with("```");
    return !is_remark && skip(fmt::format("a row that does not have the header's {}",
                                          counted(least_width_, "column")));
  }

  // It comes again where files were joined.
  bool is_header() {
    return std::ranges::equal(std::views::iota(std::size_t{0}, splitter_.width()),
                              dialect_.headings, {},
                              [&](std::size_t column) { return splitter_.cell(column); });
  }

  // A column without a heading is in only those records that fill it. The others are in all, and so
  // stay in the table from one to the next.
  [[gnu::noinline]] void begin_record() {
    wanted_version_ = table_.version();
    are_all_present_ = true;
    present_.clear();
    table_.begin_record();
    for (std::uint32_t column = 0; column < fields_.size(); ++column) {
      if (!fields_[column] || !table_.is_wanted(*fields_[column])) {
        continue;
      }
      const bool has_heading = !dialect_.headings[column].empty();
      are_all_present_ &= has_heading;
      if (has_heading || (column < splitter_.width() && !splitter_.cell(column).empty())) {
        present_.emplace_back(column, *fields_[column]);
        table_.set(*fields_[column], {records::Value::Kind::cell});
      }
    }
  }

  [[gnu::noinline]] bool skip(std::string_view cause) {
    report_loss(is_within_line_ && has_ended_ ? Loss::input_truncated : Loss::records_damaged,
                cause);
    return false;
  }

  const Dialect& dialect_;
  // By column.
  std::vector<std::optional<records::FieldId>> fields_;
  std::string_view first_heading_ = dialect_.headings[0];
  // The wanted columns of the row, as of a version of the table.
  std::vector<std::pair<std::uint32_t, records::FieldId>> present_;
  std::uint64_t wanted_version_ = 0;
  bool are_all_present_ = false;
  // Up to the last column that has a heading.
  std::size_t least_width_ = 0;
  RowSplitter splitter_;
  std::uint64_t line_ = 0;
  // Of the last row. Another thread may have read those after it.
  std::uint64_t row_end_ = 0;
  bool ends_with_cr_ = false;
  bool is_within_line_ = false;
  bool has_ended_ = false;
};

bool recognises(std::string_view head, bool is_whole) {
  return find_dialect(head, is_whole).has_value();
}

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  ReadOptions options = or_defaults(context.read_options);
  const Dialect dialect = dialect_of(input, options, context.report);
  input.skip(dialect.header_end);
  if (dialect.title_rows > 0) {
    context.report.add_notice(Notice::remark(
        "header-line", "{}: the header is on line {}; what is above it was passed over",
        input.name(), dialect.header_lines));
  }
  options.decimal_mark = options.decimal_mark != 0 ? options.decimal_mark : dialect.decimal_mark;
  const auto make_reader = [dialect](Input& from, records::FieldTable& table, TraceReport& report) {
    return std::make_unique<CsvRecords>(from, table, report, dialect);
  };
  return logs::open_log(std::move(input), make_reader, {"CSV file"}, options, context);
}

}  // namespace

Format csv_format() {
  return {"CSV", recognises, open};
}

std::size_t headless_csv_width(std::string_view head) {
  const Cut cut = best_cut(head, 0);
  return cut.fitting > 0 && cut.fitting == cut.rows.size() ? cut.rows[0].cells.size() : 0;
}

}  // namespace dtq
