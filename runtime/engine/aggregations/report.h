// Puts aggregations in the order in which DTrace shows them.
#pragma once

#include <span>
#include <vector>

#include "runtime/abi/string_pool.h"
#include "runtime/engine/aggregations/aggregation.h"

namespace dtq {

// One or more aggregations with the same keys, joined on them and sorted as the options say.
// Strings sort by content, so the order never depends on when they were first seen. It is good
// until one of the aggregations changes.
class Report {
 public:
  // It has only the first `most_rows`, which spares sorting the others.
  Report(std::vector<const Aggregation*> aggregations, const Options& options,
         const StringPool& strings, std::size_t most_rows = ~std::size_t{0});

  const std::vector<const Aggregation*>& columns() const { return columns_; }
  std::size_t size() const { return order_.size(); }
  std::span<const Word> key(std::size_t row) const { return key_of(order_[row]); }
  // Zeros where that aggregation lacks the key.
  std::span<const Word> value(std::size_t row, std::size_t column) const {
    return value_of(order_[row], column);
  }

  // With one aggregation, the row's entry in its table.
  std::size_t entry(std::size_t row) const { return order_[row]; }

 private:
  // These take rows as they are before sorting. One aggregation needs no join.
  std::size_t row_count() const { return is_joined() ? keys_.size() : columns_[0]->table().size(); }
  std::span<const Word> key_of(std::size_t row) const {
    return is_joined() ? keys_[row] : columns_[0]->table().key(row);
  }
  std::span<const Word> value_of(std::size_t row, std::size_t column) const {
    return is_joined() ? values_[(row * columns_.size()) + column]
                       : columns_[0]->table().value(row);
  }
  bool is_joined() const { return columns_.size() > 1; }
  void join();
  std::strong_ordering compare_keys(std::size_t left, std::size_t right, std::size_t first) const;
  std::uint64_t start_of_key(std::size_t row, std::size_t position) const;
  void sort(const Options& options, std::size_t most_rows);

  std::vector<const Aggregation*> columns_;
  const StringPool& strings_;
  std::vector<std::span<const Word>> keys_;
  std::vector<std::span<const Word>> values_;
  std::vector<std::size_t> order_;
};

// For each entry, whether it is among the `count` with the greatest values, or with the least if
// `count` is negative.
std::vector<bool> top_entries(const Aggregation& aggregation, Word count,
                              const StringPool& strings);

}  // namespace dtq
