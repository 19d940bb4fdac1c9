#include "driver/formats/weighed_stacks.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/output/units.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/plain_values.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq {
namespace {

constexpr std::string_view nameless = "[none]";

void append_frame(std::string& path, std::string_view frame) {
  if (!path.empty()) {
    path += frame_separator;
  }
  append_visible(path, frame.empty() ? nameless : frame);
}

std::string whole_path(std::span<const Value> keys, Offsets offsets) {
  const std::string path = path_of(keys, offsets);
  return path.empty() ? std::string(nameless) : path;
}

// Shares and moments do not add up.
bool is_weight(const ColumnSpec& column) {
  using enum ColumnSpec::Form;
  return column.form == number || column.form == decimal || column.form == duration ||
         column.form == size;
}

WeighedStacks empty_stacks(const TableSpec& table) {
  const auto weight = std::ranges::find_if(table.columns, is_weight);
  const bool has_weight = weight != table.columns.end();
  return {.owner = visible(table.name),
          .measure = has_weight ? visible(weight->name) : "count",
          .unit = has_weight ? plain_column(*weight).unit : TableResult::Unit::none,
          .has_stack =
              std::ranges::count(table.columns, ColumnSpec::Form::stack, &ColumnSpec::form) > 0};
}

WeighedStacks empty_stacks(const AggregationResult& aggregation) {
  WeighedStacks stacks = {'@' + aggregation.name,
                          aggregation.is_histogram ? "count" : aggregation.function};
  if (stacks.measure != "count" && stacks.measure != "distinct") {
    std::tie(stacks.unit, stacks.scale) = unit_in_name(aggregation.name);
  }
  return stacks;
}

void count_other_keys(WeighedStacks& stacks, std::span<const Value> keys) {
  if (std::ranges::any_of(keys, is_stack)) {
    stacks.keys_before_stacks = std::ranges::find_if(keys, is_stack) - keys.begin();
    stacks.keys_after_stacks = std::find_if(keys.rbegin(), keys.rend(), is_stack) - keys.rbegin();
  }
}

// If it is not, each printa() has all that the one before had.
bool is_ever_reset(const Program& program, std::string_view owner) {
  return std::ranges::any_of(program.actions, [&](const Action& action) {
    return !action.is_dead &&
           (action.builtin->name == "clear" || action.builtin->name == "trunc") &&
           program.aggregations[action.aggregations[0]].name == owner;
  });
}

bool has_stack_key(const AggregationSpec& aggregation) {
  return std::ranges::any_of(aggregation.keys, &Type::is_stack);
}

bool is_empty(const WeighedStacks& stacks) {
  return stacks.weights.empty();
}

void keep_finite(WeighedStacks& stacks, const Messenger& messenger) {
  std::erase_if(stacks.weights, [&](const auto& entry) {
    if (entry.second.is_finite()) {
      return false;
    }
    std::string path = entry.first;
    std::ranges::replace(path, frame_separator, ';');
    messenger(Severity::warning, fmt::format("`{}` of {} is {}, which a flame graph cannot show",
                                             path, stacks.owner, entry.second.text()));
    return true;
  });
}

class StackWriter final : public ResultWriter {
 public:
  StackWriter(StackFormat write, StackCollector collector, OutputFile& output, Messenger messenger)
      : ResultWriter(output),
        write_(write),
        collector_(std::move(collector)),
        messenger_(std::move(messenger)) {}

  void on_printout(const Printout& printout) override { collector_.on_printout(printout); }
  void on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) override {
    collector_.on_report(time, aggregations);
  }
  void on_row(const Firing& firing, const TableSpec& table, const TableResult::Row& row) override {
    collector_.on_row(firing, table, row);
  }

  void end_part() override { collector_.require_nothing_before_end(); }
  void finish(const Result& /*result*/) override {
    write_(collector_.take(), output(), messenger_);
    output().flush();
  }

 private:
  StackFormat write_;
  StackCollector collector_;
  Messenger messenger_;
};

}  // namespace

std::string_view without_offset(std::string_view frame) {
  const std::size_t plus = frame.rfind("+0x");
  const bool is_offset =
      plus != std::string_view::npos &&
      frame.find_first_not_of("0123456789abcdef", plus + 3) == std::string_view::npos;
  return is_offset ? frame.substr(0, plus) : frame;
}

std::string_view function_of(std::string_view frame) {
  const std::string_view function = frame.substr(frame.find('`') + 1);
  return function.empty() || function.starts_with("0x") ? frame : function;
}

std::pair<TableResult::Unit, std::int64_t> unit_in_name(std::string_view name) {
  const std::string_view word = name.substr(name.rfind('_') + 1);
  const auto time_units = std::span(shown_time_units).first(3);  // a mere `s` may be anything
  if (const auto unit = std::ranges::find(time_units, word, &ShownUnit::name);
      unit != time_units.end()) {
    return {TableResult::Unit::nanoseconds, unit->size};
  }
  return {word == "bytes" ? TableResult::Unit::bytes : TableResult::Unit::none, 1};
}

std::string path_of(std::span<const Value> keys, Offsets offsets) {
  std::string path;
  for (const Value& key : keys) {
    if (const auto* stack = std::get_if<Stack>(&key)) {
      for (const std::string& frame : std::views::reverse(stack->frames)) {
        append_frame(path, offsets == Offsets::kept ? frame : without_offset(frame));
      }
    } else {
      const auto* text = std::get_if<std::string>(&key);
      append_frame(path, text != nullptr ? *text : describe(key));
    }
  }
  return path;
}

void WeighedStacks::change_paths(std::string (*change)(std::string)) {
  for (auto old = std::exchange(weights, {}); !old.empty();) {
    const auto entry = old.extract(old.begin());
    Amount& total = weights.try_emplace(weights.end(), change(std::move(entry.key())))->second;
    total = total + entry.mapped();
  }
}

StackCollector::StackCollector(const Program& program, std::string_view format, Messenger messenger)
    : program_(program),
      format_(format),
      messenger_(std::move(messenger)),
      specs_(tables_of(program)) {
  if (program.aggregations.empty() && specs_.empty()) {
    throw Error(
        fmt::format("--format {} needs an aggregation, such as `@[ustack()] = count()`", format));
  }
  for (const TableSpec* table : specs_) {
    tables_.push_back(empty_stacks(*table));
  }
}

void StackCollector::on_report(std::uint64_t /*time*/,
                               const std::vector<AggregationResult>& aggregations) {
  for (const AggregationResult& aggregation : aggregations) {
    if (!aggregation.rows.empty()) {
      add(aggregation);
    }
  }
}

void StackCollector::add(const AggregationResult& aggregation) {
  const auto known =
      std::ranges::find(aggregations_, '@' + aggregation.name, &WeighedStacks::owner);
  WeighedStacks& stacks =
      known != aggregations_.end() ? *known : aggregations_.emplace_back(empty_stacks(aggregation));
  stacks.has_stack = std::ranges::any_of(aggregation.rows[0].keys, is_stack);
  count_other_keys(stacks, aggregation.rows[0].keys);
  if (!is_ever_reset(program_, stacks.owner)) {
    stacks.weights.clear();
  }
  // Only amounts can be added up where stacks differ in no more than their offsets.
  const bool is_amount = stacks.measure == "count" || stacks.measure == "sum";
  for (const AggregationResult::Row& row : aggregation.rows) {
    Amount& total =
        stacks.weights[whole_path(row.keys, is_amount ? Offsets::dropped : Offsets::kept)];
    total = total + Amount::of(row);
  }
}

// A row's weight is its first amount, or 1 if its table has none.
void StackCollector::on_row(const Firing& /*firing*/, const TableSpec& table,
                            const TableResult::Row& row) {
  std::vector<Value> keys;
  std::optional<Amount> weight;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (plain_column(table.columns[i]).is_key) {
      keys.push_back(row[i].value_or(""));
    } else if (!weight && is_weight(table.columns[i])) {
      weight = Amount::in(row[i].value_or(0));
    }
  }
  WeighedStacks& stacks = tables_[std::ranges::find(specs_, &table) - specs_.begin()];
  count_other_keys(stacks, keys);
  Amount& total = stacks.weights[whole_path(keys, Offsets::dropped)];
  total = total + weight.value_or(1);
}

std::vector<WeighedStacks> StackCollector::take() {
  std::vector<WeighedStacks> all = std::move(aggregations_);
  if (all.empty() && has_printed_lines_ && specs_.empty()) {
    throw Error(fmt::format(
        "the script printed only lines of text, and --format {} holds aggregations", format_));
  }
  // A table beside an aggregation of stacks shows only the top ones again.
  if (std::ranges::none_of(all, &WeighedStacks::has_stack)) {
    std::erase_if(tables_, is_empty);
    std::ranges::move(tables_, std::back_inserter(all));
  }
  if (std::ranges::any_of(all, &WeighedStacks::has_stack)) {
    std::erase_if(all, [](const WeighedStacks& stacks) { return !stacks.has_stack; });
  }
  for (WeighedStacks& stacks : all) {
    keep_finite(stacks, messenger_);
  }
  std::erase_if(all, is_empty);
  return all;
}

void StackCollector::require_nothing_before_end() const {
  const bool shows_only_stacks = std::ranges::any_of(program_.aggregations, has_stack_key);
  const auto require_none = [&](const WeighedStacks& stacks) {
    if (!is_empty(stacks) && (stacks.has_stack || !shows_only_stacks)) {
      throw Error(
          fmt::format("with --each or --partial, --format {} holds only what END gives, "
                      "and the script prints `{}` before that",
                      format_, stacks.owner));
    }
  };
  std::ranges::for_each(tables_, require_none);
  for (const WeighedStacks& stacks : aggregations_) {
    if (is_ever_reset(program_, stacks.owner)) {
      require_none(stacks);
    }
  }
}

std::unique_ptr<ResultWriter> make_stack_writer(StackFormat write, std::string_view format,
                                                OutputFile& output, const Program& program,
                                                const Messenger& messenger) {
  return std::make_unique<StackWriter>(write, StackCollector(program, format, messenger), output,
                                       messenger);
}

}  // namespace dtq
