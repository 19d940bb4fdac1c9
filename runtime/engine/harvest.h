#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "runtime/abi/frame.h"
#include "runtime/abi/program.h"
#include "runtime/abi/string_pool.h"
#include "runtime/base/word.h"
#include "runtime/engine/aggregations/aggregation.h"
#include "runtime/engine/state/table.h"

namespace dtq {

// One aggregation's result from one part, apart from any machine.
class Harvest {
 public:
  Harvest(const Aggregation& from, const StringPool& strings) : spec_(&from.spec()) {
    const Table& table = from.table();
    for (std::size_t i = 0; i < table.size(); ++i) {
      Entry& entry = entries_.emplace_back(copy_of(table.key(i)), copy_of(table.value(i)));
      entry.cells = copy_of(from.cells(table.value(i)));
      cell_count_ += entry.cells.size() / 2;
    }
    for_each_string([&](Word id) { texts_.emplace_back(strings[id]); });
  }

  std::size_t cell_count() const { return cell_count_; }

  void intern(StringPool& strings) {
    auto text = texts_.begin();
    for_each_string([&](Word& id) { id = strings.intern(*text++); });
  }

  // Adds the keys and cells, with no samples. That is harmless if the rows are then handled again,
  // since they have the same.
  bool make_room(Aggregation& into) const {
    return std::ranges::all_of(entries_, [&](const Entry& entry) {
      return into.reserve_entry(entry.key, entry.words, entry.cells);
    });
  }

  // False if some entry found no room.
  bool add_to(Aggregation& into) const {
    bool is_whole = true;
    for (const Entry& entry : entries_) {
      is_whole &= into.merge_entry(entry.key, entry.words, entry.cells);
    }
    return is_whole;
  }

 private:
  struct Entry {
    std::vector<Word> key;
    std::vector<Word> words;
    // Each is followed by its count.
    std::vector<Word> cells = {};
  };

  static std::vector<Word> copy_of(std::span<const Word> words) {
    return {words.begin(), words.end()};
  }

  template <typename Visit>
  void for_each_string(Visit visit) {
    const auto visit_if = [&](bool is_string, Word& word) {
      if (is_string && word != null_string) {
        visit(word);
      }
    };
    for (Entry& entry : entries_) {
      for (std::size_t i = 0; i < entry.key.size(); ++i) {
        visit_if(spec_->keys[i].is_string() || spec_->keys[i].is_composite(), entry.key[i]);
      }
      for (std::size_t i = 0; i < entry.cells.size(); i += 2) {
        visit_if(spec_->aggregator.counts_strings(), entry.cells[i]);
      }
    }
  }

  const AggregationSpec* spec_;
  std::vector<Entry> entries_;
  std::size_t cell_count_ = 0;
  // In the order in which their ids are visited.
  std::vector<std::string> texts_;
};

}  // namespace dtq
