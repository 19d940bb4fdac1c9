// A run's aggregations as numbers that can be set beside another run's.
#pragma once

#include <dtq/results.h>

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"

namespace dtq::check {

// Both bounds are in it.
struct Range {
  Wide low = 0;
  Wide high = 0;

  auto operator<=>(const Range&) const = default;
};

// The place of one number in an aggregation. A key is std::uint64_t only if it must be, so that its
// D type has no bearing on a comparison.
struct Cell {
  std::vector<Value> keys;
  std::optional<Range> bucket = {};

  auto operator<=>(const Cell&) const = default;
};

struct Figures {
  std::string function;
  std::map<Cell, Wide> values = {};

  bool is_histogram() const { return function.ends_with("quantize"); }
  // Whether a key that is absent stands for 0. That is not so of a mean, for one.
  bool counts_from_zero() const;

  bool operator==(const Figures&) const = default;
};

// By name, without the `@`.
using Snapshot = std::map<std::string, Figures>;

Snapshot take_snapshot(std::span<const AggregationResult> aggregations);

struct Change {
  Cell cell;
  std::optional<Wide> before;
  std::optional<Wide> after;

  bool is_none() const { return before == after; }
  Wide amount() const { return after.value_or(0) - before.value_or(0); }
  Wide size() const { return amount() < 0 ? -amount() : amount(); }
  // "appeared", "went away", "grew", "shrank" or "same".
  std::string_view verb() const;
  // Such as "+12.5%". Empty unless there are two values, of which the first is not 0.
  std::string percentage() const;
};

// Every cell of either, in order.
std::vector<Change> pair_up(const Figures& before, const Figures& after);

// `"cat", 3`. No two lists of keys have the same text, and it has no control character.
std::string keys_text(std::span<const Value> keys);
// "4..7", "1", "..-1" or "1024..".
std::string range_text(Range range);
// `@sizes["cat", 3] 4..7`.
std::string cell_text(std::string_view aggregation, const Cell& cell);

}  // namespace dtq::check
