#include "runtime/base/ordering/spilling_sorter.h"

#include <doctest/doctest.h>

#include <map>

#include "tests/support/property.h"

namespace dtq::test {
namespace {

TEST_CASE("spilling sorter: sorts stably, whatever the memory limit") {
  check_property(60, [] {
    SpillingSorter sorter(*rc::gen::element<std::size_t>(1, 300, 5'000, 1 << 20));
    const bool is_sorted = *rc::gen::arbitrary<bool>();
    std::multimap<SortKey, std::string> expected;
    for (int i = 0, count = *rc::gen::inRange(0, 400); i < count; ++i) {
      const SortKey key = {is_sorted ? Time(i / 3) : *rc::gen::inRange<Time>(0, 20),
                           is_sorted ? 0 : *rc::gen::inRange<Time>(0, 2)};
      const std::string bytes = std::to_string(i) + std::string(i % 50 == 7 ? 3'000 : 0, '.');
      expected.emplace(key, bytes);
      RC_ASSERT(sorter.add(key, bytes));
    }
    for (const auto& [key, bytes] : expected) {
      const auto event = sorter.take();
      RC_ASSERT(event && event->key == key && event->bytes == bytes);
    }
    RC_ASSERT(!sorter.take());
  });
}

TEST_CASE("spilling sorter: an event from before the last one taken is late") {
  SpillingSorter sorter(1 << 20);
  sorter.add({20}, "first");
  CHECK(sorter.take()->bytes == "first");
  CHECK(!sorter.take());
  CHECK(sorter.add({30}, "in time"));
  CHECK(!sorter.add({10}, "late"));
  CHECK(sorter.take()->key.time == 20);
  CHECK(sorter.take()->bytes == "in time");
}

}  // namespace
}  // namespace dtq::test
