#include "driver/check/snapshot.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/plain_values.h"
#include "runtime/base/output/real_text.h"

namespace dtq::check {
namespace {

using Limits = std::numeric_limits<std::int64_t>;

std::vector<Value> signed_where_possible(std::vector<Value> keys) {
  for (Value& key : keys) {
    const auto* number = std::get_if<std::uint64_t>(&key);
    if (number != nullptr && std::in_range<std::int64_t>(*number)) {
      key = static_cast<std::int64_t>(*number);
    }
  }
  return keys;
}

std::string key_text(double real) {
  return real_text(real);
}

std::string key_text(std::integral auto number) {
  return fmt::to_string(number);
}

std::string key_text(const std::string& text) {
  std::string quoted;
  append_quoted(quoted, text);
  return quoted;
}

std::string key_text(const Stack& stack) {
  std::string text;
  for (const std::string& frame : stack.frames) {
    text += (text.empty() ? "" : ", ") + key_text(frame);
  }
  return '{' + text + '}';
}

}  // namespace

bool Figures::counts_from_zero() const {
  return is_histogram() || function == "count" || function == "sum" || function == "distinct";
}

Snapshot take_snapshot(std::span<const AggregationResult> aggregations) {
  Snapshot snapshot;
  for (const AggregationResult& aggregation : aggregations) {
    Figures& figures = snapshot[aggregation.name] = {aggregation.function};
    for (const AggregationResult::Row& row : aggregation.rows) {
      const std::vector<Value> keys = signed_where_possible(row.keys);
      for (const Bin& bin : row.bins) {
        figures.values[{keys, Range{low_of(bin), high_of(bin)}}] = bin.count;
      }
      if (!aggregation.is_histogram) {
        figures.values[{keys}] = value_of(row);
      }
    }
  }
  return snapshot;
}

std::string_view Change::verb() const {
  if (is_none()) {
    return "same";
  }
  if (!before || !after) {
    return after ? "appeared" : "went away";
  }
  return after > before ? "grew" : "shrank";
}

std::string Change::percentage() const {
  if (before.value_or(0) == 0 || !after) {
    return "";
  }
  return fmt::format("{:+.1f}%",
                     100 * static_cast<double>(amount()) / std::abs(static_cast<double>(*before)));
}

std::vector<Change> pair_up(const Figures& before, const Figures& after) {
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

std::string keys_text(std::span<const Value> keys) {
  std::string text;
  for (const Value& key : keys) {
    text += text.empty() ? "" : ", ";
    text += std::visit([](const auto& value) { return key_text(value); }, key);
  }
  return text;
}

std::string range_text(Range range) {
  if (range.low == range.high) {
    return fmt::format("{}", range.low);
  }
  return (range.low == Limits::min() ? "" : fmt::format("{}", range.low)) + ".." +
         (range.high == Limits::max() ? "" : fmt::format("{}", range.high));
}

std::string cell_text(std::string_view aggregation, const Cell& cell) {
  return fmt::format("@{}{}{}", aggregation,
                     cell.keys.empty() ? "" : '[' + keys_text(cell.keys) + ']',
                     cell.bucket ? ' ' + range_text(*cell.bucket) : "");
}

}  // namespace dtq::check
