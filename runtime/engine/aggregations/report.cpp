#include "runtime/engine/aggregations/report.h"

#include <algorithm>
#include <utility>

#include "runtime/base/huge_pages.h"
#include "runtime/base/real_order.h"

namespace dtq {
namespace {

// With what mostly decides its place, so that sorting seldom has to look elsewhere in memory.
struct SortedRow {
  Wide number;
  std::uint64_t key_start;
  std::size_t row;
};

// Numbers of the type are in the same order as these.
std::uint64_t in_order(Type type, Word key) {
  const auto bits = static_cast<std::uint64_t>(type.is_real() ? ordered_of(real_of(key)) : key);
  return bits ^ (type->is_signed || type.is_real() ? std::uint64_t{1} << 63 : 0);
}

// Spelling stacks out would take much time and memory. No frame is the start of another, since each
// ends in its only newline.
std::strong_ordering compare_texts(const StringPool& strings, StringId left, StringId right) {
  const std::span<const StringId> a = strings.frames(left);
  const std::span<const StringId> b = strings.frames(right);
  if (a.size() < 2 || b.size() < 2) {
    return strings[left] <=> strings[right];
  }
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return in_a == a.end() || in_b == b.end() ? a.size() <=> b.size()
                                            : strings[*in_a] <=> strings[*in_b];
}

// Its first eight bytes, with the first highest.
std::uint64_t start_of_text(const StringPool& strings, StringId text) {
  std::uint64_t start = 0;
  std::size_t room = sizeof start;
  for (const StringId frame : strings.frames(text)) {
    for (const char c : strings[frame].substr(0, room)) {
      start |= std::uint64_t{static_cast<unsigned char>(c)} << (8 * --room);
    }
  }
  return start;
}

// Drops all but the first `most`, of which the last is then in its place.
template <typename Precedes>
void keep_first(std::vector<SortedRow>& rows, std::size_t most, Precedes precedes) {
  if (rows.size() > most) {
    std::ranges::nth_element(rows, rows.begin() + static_cast<std::ptrdiff_t>(most) - 1, precedes);
    rows.resize(most);
  }
}

}  // namespace

Report::Report(std::vector<const Aggregation*> aggregations, const Options& options,
               const StringPool& strings, std::size_t most_rows)
    : columns_(std::move(aggregations)), strings_(strings) {
  if (is_joined()) {
    join();
  }
  if (most_rows > 0) {
    sort(options, most_rows);
  }
}

void Report::join() {
  keys_.reserve(columns_[0]->table().size());
  values_.reserve(columns_[0]->table().size() * columns_.size());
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
    const Word a = key_of(left)[i];
    const Word b = key_of(right)[i];
    if (a == b) {
      continue;
    }
    if (types[i].is_string() || types[i].is_composite()) {
      return compare_texts(strings_, static_cast<StringId>(a), static_cast<StringId>(b));
    }
    return in_order(types[i], a) <=> in_order(types[i], b);
  }
  return std::strong_ordering::equal;
}

// A number that orders two rows as that part of their keys does, unless it is the same for both.
std::uint64_t Report::start_of_key(std::size_t row, std::size_t position) const {
  const std::vector<Type>& types = columns_[0]->spec().keys;
  if (types.empty()) {
    return 0;
  }
  if (!types[position].is_string() && !types[position].is_composite()) {
    return in_order(types[position], key_of(row)[position]);
  }
  return start_of_text(strings_, static_cast<StringId>(key_of(row)[position]));
}

void Report::sort(const Options& options, std::size_t most_rows) {
  const std::size_t width = columns_.size();
  const std::size_t first_column = options.sort_position < width ? options.sort_position : 0;
  const std::size_t key_count = columns_[0]->spec().keys.size();
  const std::size_t first_key =
      options.sort_key_position < key_count ? options.sort_key_position : 0;

  // One number for each row is the usual case, and needs no rank.
  const bool is_by_number =
      !options.sort_by_key && width == 1 && !columns_[0]->spec().aggregator.is_histogram();
  std::vector<Aggregation::Rank> ranks;
  for (std::size_t i = 0; i < row_count() * width && !options.sort_by_key && !is_by_number; ++i) {
    ranks.push_back(columns_[i % width]->rank(value_of(i / width, i % width)));
  }
  const auto is_less = [&](const SortedRow& left, const SortedRow& right) {
    if (left.number != right.number) {
      return left.number < right.number;
    }
    for (std::size_t step = 0; step < width && !ranks.empty(); ++step) {
      const std::size_t column = (first_column + step) % width;
      const auto order = ranks[(left.row * width) + column] <=> ranks[(right.row * width) + column];
      if (std::is_neq(order)) {
        return std::is_lt(order);
      }
    }
    return left.key_start != right.key_start
               ? left.key_start < right.key_start
               : std::is_lt(compare_keys(left.row, right.row, first_key));
  };
  const bool is_reversed = options.sort_in_reverse;
  const auto precedes = [&](const SortedRow& left, const SortedRow& right) {
    return is_reversed ? is_less(right, left) : is_less(left, right);
  };

  // Of very many rows, those that cannot be among the first few are not even kept.
  const std::size_t room = std::min(row_count(), (2 * std::min(most_rows, row_count())) + 1024);
  std::vector<SortedRow> rows = with_huge_pages<SortedRow>(room);
  std::optional<Wide> last_kept;
  for (std::size_t row = 0; row < row_count(); ++row) {
    const Wide number = is_by_number ? columns_[0]->unscaled_result(value_of(row, 0)) : 0;
    if (last_kept && (is_reversed ? number < *last_kept : number > *last_kept)) {
      continue;
    }
    if (rows.size() == room) {
      keep_first(rows, most_rows, precedes);
      last_kept = rows.back().number;
    }
    rows.push_back({number, start_of_key(row, first_key), row});
  }
  keep_first(rows, most_rows, precedes);
  std::ranges::sort(rows, precedes);
  order_.resize(rows.size());
  std::ranges::transform(rows, order_.begin(), &SortedRow::row);
}

std::vector<bool> top_entries(const Aggregation& aggregation, Word count,
                              const StringPool& strings) {
  std::vector<bool> is_kept(aggregation.table().size());
  if (count != 0) {
    Options by_value;
    by_value.sort_in_reverse = count > 0;
    const auto bits = static_cast<std::uint64_t>(count);
    const Report report({&aggregation}, by_value, strings, count > 0 ? bits : 0 - bits);
    for (std::size_t row = 0; row < report.size(); ++row) {
      is_kept[report.entry(row)] = true;
    }
  }
  return is_kept;
}

}  // namespace dtq
