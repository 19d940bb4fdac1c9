#include "driver/formats/folded_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <ranges>

#include "driver/formats/amount.h"
#include "runtime/base/error.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/plain_values.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq {
namespace {

void append_part(std::string& path, std::string_view part) {
  path += path.empty() ? "" : ";";
  const auto begin = static_cast<std::ptrdiff_t>(path.size());
  append_visible(path, part.empty() ? "[none]" : part);
  std::replace(path.begin() + begin, path.end(), ';', ':');
}

// Flame graph tools take a line that ends in two numbers for one with two counts.
std::string last_frame_closed(std::string path) {
  const std::size_t space = path.find_last_not_of("0123456789.");
  if (space != std::string::npos && path[space] == ' ') {
    const std::size_t first = path.find_last_not_of(' ', space) + 1;
    path.replace(first, space + 1 - first, space + 1 - first, '_');
  }
  return path.empty() ? "[none]" : path;
}

// The tools read no exponent.
std::string count_text(const Amount& amount) {
  if (!amount.is_real()) {
    return amount.text();
  }
  std::array<char, 400> digits;
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), amount.real(), std::chars_format::fixed).ptr};
}

// Shares and moments do not add up.
bool is_weight(const ColumnSpec& column) {
  using enum ColumnSpec::Form;
  return column.form == number || column.form == decimal || column.form == duration ||
         column.form == size;
}

class FoldedWriter final : public ResultWriter {
 public:
  FoldedWriter(OutputFile& output, const Program& program, Messenger messenger)
      : ResultWriter(output), tables_(tables_of(program)), messenger_(std::move(messenger)) {}

  // A row's weight is its first amount, or 1 if its table has none.
  void on_row(const Firing& /*firing*/, const TableSpec& table,
              const TableResult::Row& row) override {
    std::vector<Value> keys;
    std::optional<Amount> weight;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (plain_column(table.columns[i]).is_key) {
        keys.push_back(row[i].value_or(""));
      } else if (!weight && is_weight(table.columns[i])) {
        weight = Amount::in(row[i].value_or(0));
      }
    }
    Amount& total = table_totals_[&table][folded(keys, Offsets::dropped)];
    total = total + weight.value_or(1);
  }

  void on_printout(const Printout& /*printout*/) override { has_printed_lines_ = true; }

  void on_report(std::uint64_t /*time*/,
                 const std::vector<AggregationResult>& aggregations) override {
    for (const AggregationResult& aggregation : aggregations) {
      // Only amounts can be added up where stacks differ in no more than their offsets.
      const bool is_amount = aggregation.is_histogram || aggregation.function == "count" ||
                             aggregation.function == "sum";
      Totals totals;
      for (const AggregationResult::Row& row : aggregation.rows) {
        Amount& total = totals[folded(row.keys, is_amount ? Offsets::dropped : Offsets::kept)];
        total = total + Amount::of(row);
      }
      add_lines('@' + aggregation.name,
                !totals.empty() && std::ranges::any_of(aggregation.rows[0].keys, is_stack), totals);
    }
  }

  void finish(const Result& /*result*/) override {
    for (const TableSpec* table : tables_) {
      add_lines(folded(std::array{Value(table->name)}, Offsets::kept),
                std::ranges::count(table->columns, ColumnSpec::Form::stack, &ColumnSpec::form) > 0,
                table_totals_[table]);
    }
    if (lines_.empty() && has_printed_lines_ && tables_.empty()) {
      throw Error("the script printed only lines of text, and --format folded holds aggregations");
    }
    if (std::ranges::any_of(lines_, &Line::has_stack)) {
      std::erase_if(lines_, [](const Line& line) { return !line.has_stack; });
    }
    // Two kinds of number must not be added up.
    const bool needs_names = std::ranges::any_of(
        lines_, [&](const Line& line) { return line.owner != lines_[0].owner; });
    for (const Line& line : lines_) {
      output().text() += needs_names ? fmt::format("{};{}", line.owner, line.text) : line.text;
      output().flush_if_large();
    }
    output().flush();
  }

 private:
  // By path.
  using Totals = std::map<std::string, Amount>;
  struct Line {
    // An aggregation or a table.
    std::string owner;
    bool has_stack;
    std::string text;
  };

  void add_lines(const std::string& owner, bool has_stack, const Totals& totals) {
    for (const auto& [path, total] : totals) {
      if (total.is_finite()) {
        lines_.push_back(
            {owner, has_stack, fmt::format("{} {}\n", last_frame_closed(path), count_text(total))});
      } else {
        messenger_(Severity::warning,
                   fmt::format("`{}` of {} is {}, which a flame graph cannot show", path, owner,
                               total.text()));
      }
    }
  }

  std::vector<const TableSpec*> tables_;
  std::map<const TableSpec*, Totals> table_totals_;
  Messenger messenger_;

  // Which lines are wanted, and whether they need their aggregation's name, shows only at the end.
  std::vector<Line> lines_;
  bool has_printed_lines_ = false;
};

}  // namespace

std::string_view without_offset(std::string_view frame) {
  const std::size_t plus = frame.rfind("+0x");
  const bool is_offset =
      plus != std::string_view::npos &&
      frame.find_first_not_of("0123456789abcdef", plus + 3) == std::string_view::npos;
  return is_offset ? frame.substr(0, plus) : frame;
}

std::string folded(std::span<const Value> keys, Offsets offsets) {
  std::string path;
  for (const Value& key : keys) {
    if (const auto* stack = std::get_if<Stack>(&key)) {
      for (const std::string& frame : std::views::reverse(stack->frames)) {
        append_part(path, offsets == Offsets::kept ? frame : without_offset(frame));
      }
    } else {
      const auto* text = std::get_if<std::string>(&key);
      append_part(path, text != nullptr ? *text : describe(key));
    }
  }
  return path;
}

std::unique_ptr<ResultWriter> make_folded_writer(OutputFile& output, const Program& program,
                                                 const Messenger& messenger) {
  if (program.aggregations.empty() && tables_of(program).empty()) {
    throw Error("--format folded needs an aggregation, such as `@[ustack()] = count()`");
  }
  return std::make_unique<FoldedWriter>(output, program, messenger);
}

}  // namespace dtq
