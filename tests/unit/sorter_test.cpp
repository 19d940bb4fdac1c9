#include "runtime/trace/order/sorter.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/property.h"

namespace dtq {
namespace {

using Events = std::vector<std::pair<Time, std::string>>;

// Beyond the 20 ms that the sorter allows for a stalled CPU.
constexpr Time second = 1'000'000'000;

struct Feed {
  explicit Feed(Sorter::Limits limits = {}) : sorter(limits) {}

  void add(Time time, const std::string& text) {
    block.observe(time);
    block.add(EventHeader{.time = time});
    block.add_part({text_part, text});
  }

  std::uint64_t hand_in() {
    const std::uint64_t late = sorter.add(block);
    block.clear();
    return late;
  }

  // Takes at most `limit` events.
  const Events& release(std::size_t limit = SIZE_MAX) {
    hand_in();
    sorter.release([&](const Event& event) {
      released.emplace_back(event.header.time, event.text());
      return --limit > 0;
    });
    return released;
  }

  const Events& finish() {
    block.complete_until(Sorter::last_key);
    return release();
  }

  Sorter sorter;
  EventBlock block;
  Events released;
};

Events stably_sorted(const Events& events) {
  const std::multimap<Time, std::string> sorted(events.begin(), events.end());
  return {sorted.begin(), sorted.end()};
}

// Unlike any other, and now and then larger than a page of the file.
std::string text_of_event(std::size_t serial) {
  return std::to_string(serial) + std::string(serial % 11 == 0 ? 40'000 : serial % 13, '.');
}

TEST_CASE("sorter: events that keep to the rule of rounds come out as a stable sort puts them") {
  test::check_property(200, [](const std::vector<std::vector<std::uint8_t>>& rounds) {
    const auto limit = *rc::gen::inRange<std::size_t>(1, 50);
    Feed feed;
    Events added;
    Time earliest_allowed = second;
    Time latest = 0;
    for (const std::vector<std::uint8_t>& round : rounds) {
      const Time latest_before = latest;
      for (const std::uint8_t delay : round) {
        added.emplace_back(earliest_allowed + (delay % 32 * second), text_of_event(added.size()));
        feed.add(added.back().first, added.back().second);
        latest = std::max(latest, added.back().first);
      }
      feed.block.end_round();
      feed.release(limit);
      earliest_allowed = std::max(earliest_allowed, latest_before);
      RC_ASSERT(feed.sorter.watermark() <= earliest_allowed);
    }
    RC_ASSERT(feed.finish() == stably_sorted(added));
    RC_ASSERT(feed.sorter.watermark() == latest);
  });
}

TEST_CASE("sorter: whatever the times, each event comes out once, in order, and never early") {
  test::check_property(200, [](const std::vector<std::uint8_t>& times) {
    Feed feed({.window = 256 << 10});
    Events expected;
    for (const std::uint8_t time : times) {
      expected.emplace_back(std::max(time * second, feed.sorter.watermark()),
                            text_of_event(expected.size()));
      feed.add(time * second, expected.back().second);
      if (time % 7 == 0) {
        feed.block.end_round();
      }
      feed.release();
    }
    RC_ASSERT(feed.finish() == stably_sorted(expected));
  });
}

TEST_CASE("sorter: it sorts stably, whatever the memory limit and the size of blocks") {
  test::check_property(60, [] {
    Feed feed({.memory = *rc::gen::element<std::size_t>(1, 300, 50'000, 1 << 20)});
    const bool is_sorted = *rc::gen::arbitrary<bool>();
    const int block_size = *rc::gen::element(1, 7, 100);
    Events added;
    for (int i = 0, count = *rc::gen::inRange(0, 400); i < count; ++i) {
      added.emplace_back(is_sorted ? Time(i / 3) : *rc::gen::inRange<Time>(0, 20),
                         text_of_event(i));
      feed.add(added.back().first, added.back().second);
      if (i % block_size == 0) {
        RC_ASSERT(feed.hand_in() == 0);
      }
    }
    RC_ASSERT(feed.finish() == stably_sorted(added));
  });
}

TEST_CASE("sorter: an event is due at the end of the round after its own") {
  Feed feed;
  feed.add(3 * second, "c");
  feed.add(second, "a");
  feed.block.end_round();
  CHECK(feed.release().empty());
  CHECK_FALSE(feed.sorter.origin());

  feed.add(4 * second, "d");
  feed.add(2 * second, "b");
  feed.block.end_round();
  CHECK(feed.release() == Events{{second, "a"}, {2 * second, "b"}, {3 * second, "c"}});
  CHECK(feed.sorter.watermark() == 3 * second);
  CHECK(feed.sorter.origin() == second);
}

TEST_CASE("sorter: an event from before the last one taken is late, and takes that one's time") {
  Feed feed;
  feed.add(20, "first");
  feed.block.complete_until(key_of(20));
  CHECK(feed.release() == Events{{20, "first"}});
  feed.add(30, "in time");
  feed.add(10, "late");
  CHECK(feed.hand_in() == 1);
  CHECK(feed.finish() == Events{{20, "first"}, {20, "late"}, {30, "in time"}});
}

TEST_CASE("sorter: events that are only observed move the origin and the watermark") {
  Feed feed;
  feed.block.observe(5);
  feed.add(7, "kept");
  feed.block.observe(9);
  CHECK(feed.finish() == Events{{7, "kept"}});
  CHECK(feed.sorter.origin() == 5);
  CHECK(feed.sorter.watermark() == 9);
}

TEST_CASE("sorter: a few times far in the future do not fill the window") {
  Feed feed({.window = 256 << 10, .memory = 512 << 10});
  Events added;
  for (Time i = 1; i < 50'000; ++i) {
    added.emplace_back(i % 500 == 0 ? second + i : i, "");
    feed.add(added.back().first, "");
    if (i % 500 == 0) {
      feed.release();
    }
  }
  CHECK((feed.finish() == stably_sorted(added)));
}

TEST_CASE("sorter: without rounds, memory stays bounded and a small disorder is still put right") {
  constexpr std::size_t window = 512 << 10;
  constexpr Time count = 100'000;
  Feed feed({.window = window});
  std::size_t most_held = 0;
  for (Time i = 0; i < count; ++i) {
    feed.add(i ^ 63, "");
    if (i % 100 == 0) {
      feed.release();
      most_held = std::max(most_held, feed.sorter.held_bytes());
    }
  }
  CHECK(most_held <= window);
  CHECK(feed.released.size() > count / 2);
  for (std::size_t i = 0; i < feed.released.size(); ++i) {
    REQUIRE(feed.released[i].first == i);
  }
}

}  // namespace
}  // namespace dtq
