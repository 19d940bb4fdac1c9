#include "driver/formats/markdown.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "driver/formats/amount.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/table_cells.h"

namespace dtq {
namespace {

using Form = ColumnSpec::Form;

std::string text_cell(std::string_view text) {
  std::string shown = visible(text);
  // A `|` ends a cell even within code. Parsers differ on one that follows two backslashes.
  boost::replace_all(shown, R"(\|)", R"(\\x7c)");
  boost::replace_all(shown, "|", R"(\|)");
  if (shown.find_first_not_of(' ') == std::string::npos) {
    return "";
  }
  const bool is_plain = shown.find('`') == std::string::npos && !shown.starts_with(' ');
  return is_plain ? '`' + shown + '`' : code_span(shown);
}

bool is_mere_words(std::string_view text) {
  return std::ranges::all_of(
      text, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == ' '; });
}

std::string bar(std::int64_t count, const AggregationResult::Row& row) {
  constexpr double longest = 20;
  double total = 0;
  for (const Bin& bin : row.bins) {
    total += std::abs(static_cast<double>(bin.count));
  }
  std::string blocks;
  const double share = total == 0 ? 0 : std::abs(static_cast<double>(count)) / total;
  for (auto left = std::lround(longest * share); left > 0; --left) {
    blocks += "\u2588";
  }
  return blocks;
}

// Each block begins with an empty line, so that it can follow any other document.
class MarkdownWriter final : public ResultWriter {
 public:
  MarkdownWriter(OutputFile& output, const Program& program)
      : ResultWriter(output),
        is_quiet_(program.options.quiet),
        silent_(silent_aggregations(program)) {}

  void on_row(const Firing& /*firing*/, const TableSpec& table,
              const TableResult::Row& row) override {
    if (table_ != &table) {
      std::vector<MarkdownColumn> columns;
      columns.reserve(table.columns.size());
      for (const ColumnSpec& column : table.columns) {
        columns.push_back({column.name, column.form != Form::text && column.form != Form::stack});
      }
      begin_table(columns);
      table_ = &table;
      decimals_.assign(table.columns.size(), 0);
    }
    waiting_.push_back(row);
    if (constexpr std::size_t most_waiting = 4096; waiting_.size() == most_waiting) {
      write_waiting();
    }
  }

  void on_report(std::uint64_t /*time*/,
                 const std::vector<AggregationResult>& aggregations) override {
    for (const AggregationResult& aggregation : aggregations) {
      if (!aggregation.rows.empty() && !silent_.contains(aggregation.name)) {
        write_aggregation(aggregation);
      }
    }
  }

  // Code that is set by its indentation has no delimiter that the text could hold.
  void on_printout(const Printout& printout) override {
    write_waiting();
    std::string text = visible(printout.text, Layout::kept);
    if (!is_quiet_ && !text.ends_with('\n')) {
      text += text.empty() ? visible(printout.firing.probe) + '\n' : "\n";
    }
    for (const char byte : text) {
      if (byte == '\n' && !output().is_within_line()) {
        ++empty_lines_;
        continue;
      }
      if (!output().is_within_line()) {
        output().text().append(std::exchange(is_in_code_, true) ? empty_lines_ : 1, '\n');
        output().text() += "    ";
        empty_lines_ = 0;
        table_ = nullptr;
      }
      output().text() += byte;
    }
    output().flush_if_large();
  }

  void on_pause() override {
    write_waiting();
    ResultWriter::on_pause();
  }

  void end_part() override { on_pause(); }

  void finish(const Result& result) override {
    write_waiting();
    end_line();
    ResultWriter::finish(result);
  }

 private:
  void end_line() { output().text() += output().is_within_line() ? "\n" : ""; }

  // As in text, all of a column's numbers have the same decimals.
  void write_waiting() {
    for (const TableResult::Row& row : waiting_) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        decimals_[i] = std::max(decimals_[i], decimals_for(row[i].value_or(Value())));
      }
    }
    for (const TableResult::Row& row : std::exchange(waiting_, {})) {
      std::vector<std::string> cells(row.size(), "-");
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (const std::optional<Value>& cell = row[i]) {
          cells[i] = Amount::in(*cell) ? number_text(*cell, table_->columns[i], decimals_[i])
                                       : markdown_cell(*cell);
        }
      }
      write_row(cells);
    }
  }

  void begin_table(std::span<const MarkdownColumn> columns) {
    write_waiting();
    end_line();
    output().text() += '\n' + markdown_heading(columns);
    is_in_code_ = false;
    table_ = nullptr;
  }

  void write_row(std::span<const std::string> cells) {
    output().text() += markdown_row(cells);
    output().flush_if_large();
  }

  void write_aggregation(const AggregationResult& aggregation) {
    std::vector<MarkdownColumn> columns = markdown_key_columns(aggregation.rows[0].keys);
    columns.push_back({fmt::format("@{} = {}()", aggregation.name, aggregation.function), true});
    if (aggregation.is_histogram) {
      columns.insert(columns.end(), {{"count", true}, {""}});
    }
    begin_table(columns);
    int decimals = 0;
    for (const AggregationResult::Row& row : aggregation.rows) {
      decimals = std::max(decimals, decimals_for(row.number()));
    }
    for (const AggregationResult::Row& row : aggregation.rows) {
      std::vector<std::string> cells;
      std::ranges::transform(row.keys, std::back_inserter(cells), markdown_cell);
      for (const Bin& bin : row.bins) {
        cells.insert(cells.end(),
                     {Bounds::of(bin).text(), fmt::to_string(bin.count), bar(bin.count, row)});
        write_row(cells);
        cells.resize(row.keys.size());
      }
      if (!aggregation.is_histogram) {
        cells.push_back(number_text(row.number(), {"", Form::number}, decimals));
        write_row(cells);
      }
    }
  }

  bool is_quiet_;
  std::set<std::string> silent_;
  // What the last line was part of.
  const TableSpec* table_ = nullptr;
  // Of that table: the rows that are not written yet, and each column's decimals so far.
  std::vector<TableResult::Row> waiting_;
  std::vector<int> decimals_;
  bool is_in_code_ = false;
  // They are written only if more code follows.
  std::size_t empty_lines_ = 0;
};

}  // namespace

std::unique_ptr<ResultWriter> make_markdown_writer(OutputFile& output, const Program& program) {
  return std::make_unique<MarkdownWriter>(output, program);
}

std::string backticks_for(std::string_view text, std::size_t fewest) {
  std::string backticks(fewest, '`');
  while (text.find(backticks) != std::string_view::npos) {
    backticks += '`';
  }
  return backticks;
}

// The spaces keep the text's own backticks from the delimiters, and are not shown.
std::string code_span(std::string_view line) {
  return fmt::format("{0} {1} {0}", backticks_for(line, 1), line);
}

std::string markdown_cell(const Value& value) {
  if (const auto* stack = std::get_if<Stack>(&value)) {
    std::vector<std::string> frames;
    std::ranges::transform(stack->frames, std::back_inserter(frames), text_cell);
    return fmt::to_string(fmt::join(frames, "<br>"));
  }
  const std::optional<Amount> number = Amount::in(value);
  return number ? number->text() : text_cell(std::get<std::string>(value));
}

std::string markdown_heading(std::span<const MarkdownColumn> columns) {
  std::vector<std::string> names;
  std::vector<std::string> rules;
  for (const MarkdownColumn& column : columns) {
    names.push_back(is_mere_words(column.name) ? column.name : text_cell(column.name));
    rules.emplace_back(column.is_number ? "---:" : "---");
  }
  return markdown_row(names) + markdown_row(rules);
}

std::string markdown_row(std::span<const std::string> cells) {
  return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

std::vector<MarkdownColumn> markdown_key_columns(std::span<const Value> keys) {
  std::vector<MarkdownColumn> columns;
  for (const Value& key : keys) {
    columns.push_back({keys.size() > 1 ? fmt::format("key {}", columns.size() + 1) : "key",
                       Amount::in(key).has_value()});
  }
  return columns;
}

}  // namespace dtq
