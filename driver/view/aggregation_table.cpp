#include "driver/view/aggregation_table.h"

#include <algorithm>
#include <cmath>

#include "driver/formats/amount.h"
#include "driver/formats/weighed_stacks.h"
#include "driver/view/shown_text.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/plain_values.h"

namespace dtq::view {
namespace {

using Row = AggregationResult::Row;

constexpr std::size_t bytes_per_frame = 100;

bool is_number(const Value& value) {
  return !is_stack(value) && !std::holds_alternative<std::string>(value);
}

// Numbers are strings here, since JavaScript's own lose digits past 2^53.
void write_row(Json& json, const Row& row) {
  const auto write_bin = [&](const Bin& bin) {
    const Bounds bounds = Bounds::of(bin);
    json.tuple({bounds.low, bounds.high, bin.count});
  };
  json.object(
      {{"keys", json.each(row.keys, [&](const Value& key) { json.write(value_text(key)); })},
       {"value", Amount::of(row).text()},
       {"bins", json.each(row.bins, write_bin)}});
}

void write_rows(Json& json, const std::vector<Row>& rows, std::size_t budget) {
  std::vector<std::pair<Amount, std::size_t>> order;
  order.reserve(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    order.emplace_back(-std::abs(Amount::of(rows[i]).real()), i);
  }
  std::ranges::sort(order);
  order.resize(std::min(order.size(), most_rows));
  json.write(json.each(order, [&, limit = json.size() + budget](const auto& place) {
    if (json.size() < limit) {
      write_row(json, rows[place.second]);
    }
  }));
}

// A flame graph has whole weights, so doubles are counted in parts: a power of ten of them.
double parts_of_one(const AggregationResult& aggregation) {
  double greatest = 0;
  for (const Row& row : aggregation.rows) {
    greatest = std::max(greatest, row.real.value_or(0));
  }
  return greatest < 1e-290 ? 1 : std::pow(10, 9 - std::ceil(std::log10(greatest)));
}

bool has_real_buckets(const Row& row) {
  return !row.bins.empty() && row.bins[0].range;
}

std::string stack_of(const Row& row) {
  std::string frames;
  std::string outer;
  for (const Value& key : row.keys) {
    const std::string text = value_text(key);
    if (!is_stack(key)) {
      outer.insert(0, (text.empty() ? "[none]" : text) + '\n');
    } else if (!text.empty()) {
      frames += text + '\n';
    }
  }
  return frames + outer;
}

}  // namespace

bool has_flame(const AggregationResult& aggregation) {
  return (aggregation.function == "count" || aggregation.function == "sum") &&
         !aggregation.rows.empty() && std::ranges::any_of(aggregation.rows[0].keys, is_stack) &&
         std::ranges::all_of(aggregation.rows, [](const Row& row) {
           return Amount::of(row) >= 0 && Amount::of(row).is_finite();
         });
}

CallTree flame_of(const AggregationResult& aggregation, std::size_t budget) {
  CallTree tree;
  const double parts = parts_of_one(aggregation);
  for (const Row& row : aggregation.rows) {
    tree.add(stack_of(row),
             static_cast<std::uint64_t>(row.real ? std::llround(*row.real * parts) : row.value),
             row.keys.size() - std::ranges::count_if(row.keys, is_stack));
  }
  tree.set_parts(parts);
  tree.prune(budget / bytes_per_frame);
  return tree;
}

std::string value_text(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return shown_name(*text);
  }
  if (const auto* stack = std::get_if<Stack>(&value)) {
    std::string lines;
    for (const std::string& frame : stack->frames) {
      lines += (lines.empty() ? "" : "\n") + shown_name(frame);
    }
    return lines;
  }
  return describe(value);
}

std::string key_text(const std::vector<Value>& keys) {
  std::string text;
  for (const char* lead = ""; const Value& key : keys) {
    text += std::exchange(lead, ", ") + (is_stack(key) ? describe(key) : value_text(key));
  }
  return std::ranges::any_of(keys, is_stack) ? visible(text) : text;
}

void add_table_members(Json& json, const AggregationResult& aggregation, std::size_t budget) {
  const std::vector<Row>& rows = aggregation.rows;
  const std::vector<Value> keys = rows.empty() ? std::vector<Value>() : rows[0].keys;
  json.add({{"name", '@' + aggregation.name},
            {"function", aggregation.function},
            {"histogram", aggregation.is_histogram},
            {"realBuckets", true, std::ranges::any_of(rows, has_real_buckets)},
            {"rowCount", rows.size()},
            {"numericKeys", json.each(keys, [&](const Value& key) { json.write(is_number(key)); })},
            {"rows", [&] { write_rows(json, rows, budget); }},
            {"flame", [&] { json.write(flame_of(aggregation, budget)); }, has_flame(aggregation)}});
}

}  // namespace dtq::view
