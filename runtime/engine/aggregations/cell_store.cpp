#include "runtime/engine/aggregations/cell_store.h"

#include <fmt/core.h>

#include "runtime/base/error.h"

namespace dtq {

bool CellStore::add_all(Word* words, std::span<const Word> cells) {
  bool is_whole = true;
  for (std::size_t i = 0; i < cells.size(); i += 2) {
    is_whole &= add(words, cells[i], cells[i + 1]);
  }
  return is_whole;
}

std::vector<Word> CellStore::take(Word* words) {
  Table& table = table_of(words);
  std::vector<Word> cells(table.words().begin(), table.words().end());
  table.retain(std::vector<bool>(table.size()));
  return cells;
}

void CellStore::retain_those_of(Table& keys) {
  std::vector<std::unique_ptr<Table>> kept;
  for (std::size_t entry = 0; entry < keys.size() && !tables_.empty(); ++entry) {
    if (Word& place = keys.value(entry)[0]; place != 0) {
      kept.push_back(std::move(tables_[place - 1]));
      place = static_cast<Word>(kept.size());
    }
  }
  tables_ = std::move(kept);
}

Table& CellStore::add_table(Word* words) {
  tables_.push_back(std::make_unique<Table>(1, 1, 0, budget_));
  words[0] = static_cast<Word>(tables_.size());
  return *tables_.back();
}

void CellStore::refuse_count() const {
  throw Error(fmt::format("a count of `{}` does not fit in 64 bits", name_));
}

}  // namespace dtq
