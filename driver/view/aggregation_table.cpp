#include "driver/view/aggregation_table.h"

#include <algorithm>
#include <cmath>

#include "driver/view/call_tree.h"
#include "driver/view/json_list.h"
#include "driver/view/shown_text.h"
#include "runtime/base/output/json_text.h"
#include "runtime/base/output/output_file.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/plain_values.h"

namespace dtq::view {
namespace {

using Row = AggregationResult::Row;

constexpr std::size_t most_rows = 10'000;
constexpr std::size_t bytes_per_frame = 100;

bool is_stack(const Value& value) {
  return std::holds_alternative<Stack>(value);
}

bool is_number(const Value& value) {
  return !is_stack(value) && !std::holds_alternative<std::string>(value);
}

// Numbers are strings here, since JavaScript's own lose digits past 2^53.
void append_row(std::string& out, const Row& row) {
  out += R"({"keys":)";
  append_json_list(out, row.keys,
                   [&](const Value& key) { append_json_name(out, value_text(key)); });
  append(out, R"(,"value":"{}","bins":)", value_of(row));
  append_json_list(out, row.bins, [&](const Bin& bin) {
    append(out, "[{},{},{}]", low_of(bin), high_of(bin), bin.count);
  });
  out += '}';
}

void append_rows(std::string& out, const std::vector<Row>& rows, std::size_t budget) {
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    order.emplace_back(-std::abs(static_cast<double>(value_of(rows[i]))), i);
  }
  std::ranges::sort(order);
  const std::size_t limit = out.size() + budget;
  out += '[';
  for (std::size_t i = 0; i < std::min(rows.size(), most_rows) && out.size() < limit; ++i) {
    out += i > 0 ? "," : "";
    append_row(out, rows[order[i].second]);
  }
  out += ']';
}

// Only amounts that add up make a flame graph.
bool has_flame(const AggregationResult& aggregation) {
  return (aggregation.function == "count" || aggregation.function == "sum") &&
         !aggregation.rows.empty() && std::ranges::any_of(aggregation.rows[0].keys, is_stack) &&
         std::ranges::all_of(aggregation.rows, [](const Row& row) { return value_of(row) >= 0; });
}

// The other keys are its outermost frames.
std::string stack_of(const Row& row) {
  std::string frames;
  std::string outer;
  for (const Value& key : row.keys) {
    const std::string text = value_text(key);
    if (!is_stack(key)) {
      outer.insert(0, text + '\n');
    } else if (!text.empty()) {
      frames += text + '\n';
    }
  }
  return frames + outer;
}

void append_flame(std::string& out, const AggregationResult& aggregation, std::size_t budget) {
  CallTree tree;
  for (const Row& row : aggregation.rows) {
    tree.add(stack_of(row), static_cast<std::uint64_t>(row.value));
  }
  tree.prune(budget / bytes_per_frame);
  tree.append_json(out);
}

}  // namespace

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

void append_table_members(std::string& out, const AggregationResult& aggregation,
                          std::size_t budget) {
  append(out, R"("name":"@{}","function":"{}","histogram":{},"rowCount":{},"numericKeys":)",
         aggregation.name, aggregation.function, aggregation.is_histogram, aggregation.rows.size());
  append_json_list(out, aggregation.rows.empty() ? std::vector<Value>() : aggregation.rows[0].keys,
                   [&](const Value& key) { append(out, "{}", is_number(key)); });
  out += R"(,"rows":)";
  append_rows(out, aggregation.rows, budget);
  if (has_flame(aggregation)) {
    out += R"(,"flame":)";
    append_flame(out, aggregation, budget);
  }
}

}  // namespace dtq::view
