#include "driver/check/snapshot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/table_cells.h"

namespace dtq::check {
namespace {

// Numbers come before strings, and those before stacks.
std::weak_ordering compare_key(const Value& left, const Value& right) {
  const std::optional<Amount> first = Amount::in(left);
  const std::optional<Amount> second = Amount::in(right);
  if (first || second) {
    return first && second ? *first <=> *second : second.has_value() <=> first.has_value();
  }
  if (left.index() != right.index()) {
    return left.index() <=> right.index();
  }
  const auto* text = std::get_if<std::string>(&left);
  return text != nullptr ? *text <=> std::get<std::string>(right)
                         : std::get<Stack>(left) <=> std::get<Stack>(right);
}

std::weak_ordering compare_keys(std::span<const Value> left, std::span<const Value> right) {
  return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(),
                                                right.end(), compare_key);
}

std::string quoted(std::string_view text) {
  std::string result;
  append_quoted(result, text);
  return result;
}

std::string key_text(const Value& key) {
  if (const std::optional<Amount> number = Amount::in(key)) {
    return number->text();
  }
  if (const auto* text = std::get_if<std::string>(&key)) {
    return quoted(std::string_view(*text));
  }
  std::string frames;
  for (const std::string_view frame : std::get<Stack>(key).frames) {
    frames += (frames.empty() ? "" : ", ") + quoted(frame);
  }
  return '{' + frames + '}';
}

void add_aggregation(const AggregationResult& aggregation, Snapshot& snapshot) {
  Figures& figures = snapshot[aggregation.name] = {{aggregation.function}};
  for (const AggregationResult::Row& row : aggregation.rows) {
    for (const Bin& bin : row.bins) {
      figures.values[{row.keys, Bounds::of(bin)}] = bin.count;
    }
    if (!aggregation.is_histogram) {
      figures.values[{row.keys}] = Amount::of(row);
    }
  }
}

// The bound that a bucket of integers and its like for doubles have in common.
Amount start_of(const Bounds& bucket, const Measure& measure) {
  if (measure.function == "lquantize") {
    return bucket.has_low() ? bucket.low : -std::numeric_limits<double>::infinity();
  }
  if (bucket.low > 0) {
    return bucket.low;
  }
  return bucket.high < 0 ? bucket.high : 0;
}

// The histograms of `before`, with the bounds that `after` has for the same buckets.
Figures with_buckets_of(const Figures& after, const Figures& before) {
  std::map<Amount, Bounds> buckets;
  for (const auto& [cell, count] : after.values) {
    buckets.emplace(start_of(cell.bucket.value_or(Bounds()), after.measure),
                    cell.bucket.value_or(Bounds()));
  }
  Figures result;
  for (const auto& [cell, count] : before.values) {
    const auto same =
        cell.bucket ? buckets.find(start_of(*cell.bucket, after.measure)) : buckets.end();
    Amount& total = result.values[{cell.keys, same != buckets.end() ? same->second : cell.bucket}];
    total = total + count;
  }
  return result;
}

class TableReader {
 public:
  TableReader(const TableResult& table, Snapshot& snapshot) {
    std::vector<std::string> key_names;
    for (const TableResult::Column& column : table.columns) {
      if (column.is_key) {
        key_names.push_back(column.name);
      }
    }
    const auto first = std::ranges::find(table.columns, false, &TableResult::Column::is_key);
    const bool has_shares =
        first != table.columns.end() && first->unit == TableResult::Unit::percent;
    const auto add = [&](const Measure& measure) {
      return &(snapshot[table.name + '.' + measure.column] = {measure});
    };
    for (std::size_t place = 0; const TableResult::Column& column : table.columns) {
      columns_.push_back(column.is_key ? nullptr
                                       : add({"column", column.unit, key_names, table.name,
                                              column.name, place++, has_shares}));
    }
    counts_ = add({"count", TableResult::Unit::none, key_names, table.name, "(rows)"});
  }

  void add(const TableResult::Row& row) {
    Cell cell;
    std::vector<std::pair<Figures*, Amount>> numbers;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Value value = row[i].value_or("");
      if (columns_[i] == nullptr) {
        cell.keys.push_back(value);
      } else if (const std::optional<Amount> number = Amount::in(value)) {
        numbers.emplace_back(columns_[i], *number);
      }
    }
    if (numbers.empty()) {
      counts_->values[cell] = counts_->values[cell] + 1;
    } else if (const std::uint64_t use = ++uses_[cell]; use > 1) {
      cell.keys.emplace_back(fmt::format("#{}", use));
    }
    for (const auto& [figures, number] : numbers) {
      figures->values[cell] = number;
    }
  }

 private:
  // Null for a key.
  std::vector<Figures*> columns_;
  Figures* counts_;
  std::map<Cell, std::uint64_t> uses_;
};

}  // namespace

std::weak_ordering Cell::operator<=>(const Cell& other) const {
  const std::weak_ordering order = compare_keys(keys, other.keys);
  return std::is_neq(order) ? order : bucket <=> other.bucket;
}

bool Cell::has_keys_of(const Cell& other) const {
  return std::is_eq(compare_keys(keys, other.keys));
}

bool Measure::counts_from_zero() const {
  return is_histogram() || function == "count" || function == "sum" || function == "distinct";
}

std::string Measure::text_of(const Amount& amount) const {
  if (unit == TableResult::Unit::none) {
    // Further digits of a difference are mostly the error of its rounding.
    return amount.is_real() && amount.is_finite() ? fmt::format("{:.10g}", amount.real())
                                                  : amount.text();
  }
  using enum ColumnSpec::Form;
  constexpr std::array forms = {number, duration, size, percent};
  return number_text(amount.value(), {"", forms.at(static_cast<std::size_t>(unit)), 2}, 0);
}

std::string Measure::text_of_change(const Amount& amount) const {
  return amount.is_nan() ? amount.text() : (amount < 0 ? '-' : '+') + text_of(amount.magnitude());
}

Snapshot take_snapshot(std::span<const AggregationResult> aggregations,
                       std::span<const TableResult> tables) {
  Snapshot snapshot;
  for (const AggregationResult& aggregation : aggregations) {
    add_aggregation(aggregation, snapshot);
  }
  for (const TableResult& table : tables) {
    // It only shows the aggregation that it is named after.
    if (snapshot.contains(table.name) &&
        std::ranges::count(table.columns, false, &TableResult::Column::is_key) == 1) {
      continue;
    }
    TableReader reader(table, snapshot);
    for (const TableResult::Row& row : table.rows) {
      reader.add(row);
    }
  }
  return snapshot;
}

std::optional<Amount> find_number(const Snapshot& run, const std::string& name, const Cell& cell) {
  const auto figures = run.find(name);
  if (figures == run.end()) {
    return std::nullopt;
  }
  const auto number = figures->second.values.find(cell);
  return number != figures->second.values.end() ? std::optional(number->second) : std::nullopt;
}

Snapshot all_cells(std::span<const Snapshot> runs) {
  Snapshot all;
  for (const Snapshot& run : runs) {
    for (const auto& [name, figures] : run) {
      all.try_emplace(name, Figures{figures.measure})
          .first->second.values.insert(figures.values.begin(), figures.values.end());
    }
  }
  return all;
}

std::string Change::interval_text(const Measure& measure) const {
  if (!interval || !std::isfinite(interval->low)) {
    return interval ? "unbounded" : "";
  }
  const auto bound = [&](double value) {
    if (interval->is_percent) {
      return fmt::format("{:+.1f}%", value);
    }
    return measure.unit == TableResult::Unit::none ? fmt::format("{:+.4g}", value)
                                                   : measure.text_of_change(value);
  };
  return fmt::format("{} to {}", bound(interval->low), bound(interval->high));
}

std::string_view Change::verb() const {
  if (is_none()) {
    return "same";
  }
  if (!before || !after) {
    return after ? "appeared" : "went away";
  }
  if (before->is_nan() || after->is_nan()) {
    return "changed";
  }
  return after > before ? "grew" : "shrank";
}

std::string Change::percentage() const {
  const Amount base = before.value_or(0);
  if (base == 0 || !after || !amount().is_finite()) {
    return "";
  }
  return fmt::format("{:+.1f}%", 100 * amount().real() / std::abs(base.real()));
}

std::vector<Change> pair_up(const Figures& older, const Figures& after) {
  const Figures before = after.measure.is_histogram() ? with_buckets_of(after, older) : older;
  std::vector<Change> changes;
  auto left = before.values.begin();
  auto right = after.values.begin();
  while (left != before.values.end() || right != after.values.end()) {
    const bool takes_left =
        right == after.values.end() || (left != before.values.end() && left->first <= right->first);
    const bool takes_right =
        !takes_left || (right != after.values.end() && left->first == right->first);
    Change& change = changes.emplace_back(Change{takes_left ? left->first : right->first, {}, {}});
    if (takes_left) {
      change.before = left++->second;
    }
    if (takes_right) {
      change.after = right++->second;
    }
  }
  return changes;
}

std::string name_text(std::string_view name) {
  if (!is_of_table(name)) {
    return fmt::format("@{}", name);
  }
  const bool is_plain = std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
  });
  return is_plain ? std::string(name) : quoted(name);
}

std::string keys_text(std::span<const Value> keys) {
  std::string text;
  for (const Value& key : keys) {
    text += (text.empty() ? "" : ", ") + key_text(key);
  }
  return text;
}

std::string cell_text(std::string_view name, const Cell& cell) {
  return fmt::format("{}{}{}", name_text(name),
                     cell.keys.empty() ? "" : '[' + keys_text(cell.keys) + ']',
                     cell.bucket ? ' ' + cell.bucket->text() : "");
}

}  // namespace dtq::check
