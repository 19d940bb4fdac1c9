#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runtime/base/ordering/sorter.h"
#include "tests/support/property.h"

namespace dtq {
namespace {

using Events = std::vector<std::pair<Time, std::string>>;

void add(Sorter& sorter, Time time, const std::string& bytes) {
  sorter.observe(time);
  bytes.copy(sorter.add(time, bytes.size()), bytes.size());
}

// Takes at most `limit` events.
void release(Sorter& sorter, Events& released, std::size_t limit = SIZE_MAX) {
  sorter.release([&](Time time, std::string_view bytes) {
    released.emplace_back(time, bytes);
    return --limit > 0;
  });
}

Events released_by(Sorter& sorter) {
  Events released;
  release(sorter, released);
  return released;
}

Events stably_sorted(const Events& events) {
  const std::multimap<Time, std::string> sorted(events.begin(), events.end());
  return {sorted.begin(), sorted.end()};
}

// Unlike any other, and now and then large enough to fill blocks.
std::string bytes_of_event(std::size_t serial) {
  const std::size_t padding = serial % 11 == 0 ? 40'000 : serial % 13;
  return std::to_string(serial) + std::string(padding, '.');
}

TEST_CASE("events that keep to the rule of rounds come out as a stable sort puts them") {
  test::check_property(200, [](const std::vector<std::vector<std::uint8_t>>& rounds) {
    const auto limit = *rc::gen::inRange<std::size_t>(1, 50);
    Sorter sorter;
    Events added;
    Events released;
    Time earliest_allowed = 0;
    Time latest = 0;
    for (const std::vector<std::uint8_t>& round : rounds) {
      const Time latest_before = latest;
      for (const std::uint8_t delay : round) {
        added.emplace_back(earliest_allowed + (delay % 32), bytes_of_event(added.size()));
        add(sorter, added.back().first, added.back().second);
        latest = std::max(latest, added.back().first);
      }
      sorter.end_round();
      release(sorter, released, limit);
      earliest_allowed = latest_before;
      RC_ASSERT(sorter.watermark() <= earliest_allowed);
    }
    sorter.finish();
    release(sorter, released);

    RC_ASSERT(released == stably_sorted(added));
    RC_ASSERT(sorter.watermark() == latest);
  });
}

TEST_CASE("whatever the times, each event comes out once, in order, and never early") {
  test::check_property(200, [](const std::vector<std::uint8_t>& times) {
    Sorter sorter(256 << 10);
    Events expected;
    Events released;
    for (const std::uint8_t time : times) {
      expected.emplace_back(std::max<Time>(time, sorter.watermark()),
                            bytes_of_event(expected.size()));
      add(sorter, time, expected.back().second);
      if (time % 7 == 0) {
        sorter.end_round();
      }
      release(sorter, released);
    }
    sorter.finish();
    release(sorter, released);

    RC_ASSERT(released == stably_sorted(expected));
  });
}

TEST_CASE("an event is due at the end of the round after its own") {
  Sorter sorter;
  add(sorter, 30, "c");
  add(sorter, 10, "a");
  sorter.end_round();
  CHECK(released_by(sorter).empty());
  CHECK_FALSE(sorter.origin());

  add(sorter, 40, "d");
  add(sorter, 20, "b");
  sorter.end_round();
  CHECK(released_by(sorter) == Events{{10, "a"}, {20, "b"}, {30, "c"}});
  CHECK(sorter.watermark() == 30);
  CHECK(sorter.origin() == 10);
}

TEST_CASE("events that are only observed move the origin and the watermark") {
  Sorter sorter;
  sorter.observe(5);
  add(sorter, 7, "kept");
  sorter.observe(9);
  sorter.finish();
  CHECK(released_by(sorter) == Events{{7, "kept"}});
  CHECK(sorter.origin() == 5);
  CHECK(sorter.watermark() == 9);
}

TEST_CASE("without rounds, memory stays bounded and a small disorder is still put right") {
  constexpr std::size_t capacity = 512 << 10;
  constexpr Time count = 100'000;
  Sorter sorter(capacity);
  Events released;
  std::size_t most_held = 0;
  for (Time i = 0; i < count; ++i) {
    add(sorter, i ^ 63, "");
    release(sorter, released);
    most_held = std::max(most_held, sorter.held_bytes());
  }
  CHECK(most_held <= capacity);
  CHECK(released.size() > count / 2);
  for (std::size_t i = 0; i < released.size(); ++i) {
    REQUIRE(released[i].first == i);
  }
}

}  // namespace
}  // namespace dtq
