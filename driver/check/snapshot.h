// A run's aggregations and tables as numbers that can be set beside another run's.
#pragma once

#include <dtq/results.h>

#include <compare>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driver/formats/amount.h"

namespace dtq::check {

// The place of one number in an aggregation or a column. The D type of a key that is a number has
// no bearing on a comparison.
struct Cell {
  std::vector<Value> keys;
  std::optional<Bounds> bucket = {};

  std::weak_ordering operator<=>(const Cell& other) const;
  bool operator==(const Cell& other) const { return std::is_eq(*this <=> other); }
  bool has_keys_of(const Cell& other) const;
};

// What kind of numbers an aggregation or a column has.
struct Measure {
  // An aggregating function, or "column".
  std::string function;
  // The rest is for a table, and a baseline does not keep it.
  TableResult::Unit unit = TableResult::Unit::none;
  std::vector<std::string> key_names = {};
  std::string table = {};
  std::string column = {};
  // Among the table's columns of amounts.
  std::size_t place = 0;
  // Whether it is one of those, and the first of them is a percentage.
  bool is_among_shares = false;

  bool is_leading_share() const { return is_among_shares && place == 0; }
  bool is_histogram() const { return function.ends_with("quantize"); }
  bool is_mean() const { return function == "avg" || function == "stddev"; }
  // Whether a key that is absent stands for 0. That is not so of a mean, for one.
  bool counts_from_zero() const;
  // For people: "4096", or with a unit "1.20ms".
  std::string text_of(const Amount& amount) const;
  // "+3".
  std::string text_of_change(const Amount& amount) const;
};

struct Figures {
  Measure measure;
  std::map<Cell, Amount> values = {};

  bool operator==(const Figures& other) const {
    return measure.function == other.measure.function && values == other.values;
  }
};

// An aggregation goes by its name without the `@`, and a table's column by "TABLE.COLUMN".
using Snapshot = std::map<std::string, Figures>;

inline bool is_of_table(std::string_view name) {
  return name.find('.') != std::string_view::npos;
}

// A table's rows are told apart by their key columns, and those with the same keys by a further one
// from "#2" on. Rows that have no number are counted in "TABLE.(rows)".
Snapshot take_snapshot(std::span<const AggregationResult> aggregations,
                       std::span<const TableResult> tables = {});

std::optional<Amount> find_number(const Snapshot& run, const std::string& name, const Cell& cell);
// Every cell that any of the runs has, with the first number that it has.
Snapshot all_cells(std::span<const Snapshot> runs);

// Where the true change lies, given how much the runs differ among themselves.
struct Interval {
  double low;
  double high;
  // Otherwise the bounds are amounts.
  bool is_percent;
};

struct Change {
  Cell cell;
  std::optional<Amount> before;
  std::optional<Amount> after;
  // Unset if the runs of each side agree.
  std::optional<Interval> interval = {};

  bool may_be_noise() const { return interval && interval->low <= 0 && interval->high >= 0; }
  // "+12.0% to +48.1%", or empty.
  std::string interval_text(const Measure& measure) const;
  bool is_none() const { return before == after; }
  Amount amount() const { return is_none() ? 0 : after.value_or(0) - before.value_or(0); }
  Amount size() const { return amount().magnitude(); }
  // "appeared", "went away", "grew", "shrank" or "same"; or "changed", to or from NaN.
  std::string_view verb() const;
  // Such as "+12.5%". Empty unless there are two finite values, of which the first is not 0.
  std::string percentage() const;
};

// Every cell of either, in order. Buckets are the same if they have the same label in text, so
// those of integers match those of doubles.
std::vector<Change> pair_up(const Figures& older, const Figures& after);

// `@calls`, `calls.TOTAL` or `"calls.ON CPU"`.
std::string name_text(std::string_view name);
// `"cat", 3`. No two lists of keys have the same text, and it has no control character.
std::string keys_text(std::span<const Value> keys);
// `@sizes["cat", 3] 4..7`.
std::string cell_text(std::string_view name, const Cell& cell);

}  // namespace dtq::check
