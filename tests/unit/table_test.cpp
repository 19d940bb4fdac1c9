#include "runtime/engine/state/table.h"

#include <doctest/doctest.h>

#include <array>
#include <map>
#include <random>

#include "tests/support/property.h"

namespace dtq::test {
namespace {

using Key = std::array<Word, 2>;

TEST_CASE("table: it behaves as a map, and gives its memory back") {
  check_property(30, [] {
    MemoryBudget budget = {1 << 20};
    {
      Table table(2, 1, 0, budget);
      std::map<Key, Word> model;
      std::mt19937_64 random(*rc::gen::arbitrary<std::uint64_t>());
      for (int step = 0; step < 6'000; ++step) {
        const Key key = {static_cast<Word>(random() % 50), static_cast<Word>(random() % 30) << 32};
        if (random() % 3 == 0) {
          table.erase<2>(key.data());
          model.erase(key);
        } else {
          RC_ASSERT(++*table.insert<2>(key.data()) == ++model[key]);
        }
      }
      RC_ASSERT(table.size() == model.size());
      for (const auto& [key, value] : model) {
        RC_ASSERT(*table.find(key.data()) == value);
      }
    }
    RC_ASSERT(budget.used() == 0U);
  });
}

TEST_CASE("table: a full budget refuses new keys and keeps the old ones") {
  MemoryBudget budget = {4096};
  Table table(1, 1, 0, budget);
  Word key = 0;
  for (Word* value = nullptr; (value = table.insert(&key)) != nullptr; ++key) {
    *value = key + 1;
  }
  CHECK(key >= 32);
  CHECK(budget.used() <= budget.limit);
  CHECK(*table.find(&key) == 0);
  --key;
  CHECK(*table.insert(&key) == key + 1);
}

}  // namespace
}  // namespace dtq::test
