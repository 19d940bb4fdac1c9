#include "runtime/aggregations/report.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace dtq {

Report::Report(std::vector<const Aggregation*> aggregations, const Options& options,
               const StringPool& strings)
    : columns_(std::move(aggregations)), strings_(strings) {
  join();
  sort(options);
}

void Report::join() {
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    const Table& table = columns_[column]->table();
    for (std::size_t entry = 0; entry < table.size(); ++entry) {
      const std::span<const Word> key = table.key(entry);
      const auto has_key = [&](const Aggregation* other) {
        return other->table().contains(key.data());
      };
      if (std::ranges::any_of(std::span(columns_).first(column), has_key)) {
        continue;
      }
      keys_.push_back(key);
      for (const Aggregation* other : columns_) {
        values_.push_back(other == columns_[column] ? table.value(entry)
                                                    : std::span(other->table().find(key.data()),
                                                                other->spec().aggregator.words()));
      }
    }
  }
}

std::strong_ordering Report::compare_keys(std::size_t left, std::size_t right,
                                          std::size_t first) const {
  const std::vector<Type>& types = columns_[0]->spec().keys;
  for (std::size_t step = 0; step < types.size(); ++step) {
    const std::size_t i = (first + step) % types.size();
    const Word a = keys_[left][i];
    const Word b = keys_[right][i];
    if (a == b) {
      continue;
    }
    if (types[i].is_string() || types[i].is_composite()) {
      return strings_[a] <=> strings_[b];
    }
    // DTrace compares integers as unsigned, so -1 comes after 1.
    return static_cast<std::uint64_t>(a) <=> static_cast<std::uint64_t>(b);
  }
  return std::strong_ordering::equal;
}

void Report::sort(const Options& options) {
  const std::size_t width = columns_.size();
  const std::size_t first_column = options.sort_position < width ? options.sort_position : 0;
  const std::size_t key_count = columns_[0]->spec().keys.size();
  const std::size_t first_key =
      options.sort_key_position < key_count ? options.sort_key_position : 0;

  std::vector<Aggregation::Rank> ranks;
  for (std::size_t i = 0; i < values_.size() && !options.sort_by_key; ++i) {
    ranks.push_back(columns_[i % width]->rank(values_[i]));
  }
  order_.resize(keys_.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, [&](std::size_t left, std::size_t right) {
    for (std::size_t step = 0; step < width && !options.sort_by_key; ++step) {
      const std::size_t column = (first_column + step) % width;
      if (const auto order = ranks[(left * width) + column] <=> ranks[(right * width) + column];
          std::is_neq(order)) {
        return std::is_lt(order);
      }
    }
    return std::is_lt(compare_keys(left, right, first_key));
  });
  if (options.sort_in_reverse) {
    std::ranges::reverse(order_);
  }
}

void truncate(Aggregation& aggregation, Word count, const StringPool& strings) {
  std::vector<bool> is_kept(aggregation.table().size());
  if (count != 0) {
    Options by_value;
    by_value.sort_in_reverse = count > 0;
    const Report report({&aggregation}, by_value, strings);
    const auto bits = static_cast<std::uint64_t>(count);
    for (std::size_t row = 0;
         row < std::min<std::uint64_t>(count > 0 ? bits : 0 - bits, report.size()); ++row) {
      is_kept[report.entry(row)] = true;
    }
  }
  aggregation.retain(is_kept);
}

}  // namespace dtq
