// The reader's side of an area, against blocks that the test writes itself.
#include <doctest/doctest.h>

#include <array>
#include <cstring>
#include <random>
#include <utility>

#include "runtime/base/clock.h"
#include "runtime/base/error.h"
#include "runtime/trace/live/app/area_reader.h"

namespace dtq::live::app {
namespace {

constexpr Time second = 1'000'000'000;

// Its times count from `start`.
struct Fixture {
  Fixture() { sites.want({}); }

  // In block 0.
  void write(const std::vector<Time>& times, std::uint64_t flags) const {
    constexpr std::string_view text = "shop:opened::";
    const auto entry = static_cast<std::uint16_t>(
        probe::dtq_area_intern(area.operator->(), 0, text.data(), text.size()));
    probe::Block& block = area.blocks()[0];
    block.owner = owner;
    for (std::size_t i = 0; i < times.size(); ++i) {
      const probe::Record record = {start + times[i], sizeof record, entry, 0, 0, 0};
      std::memcpy(block.records + (i * sizeof record), &record, sizeof record);
    }
    area->taken[0] = 1;
    block.state = (times.size() * sizeof(probe::Record)) | probe::block_is_ready | flags;
  }

  Time read(Time now) { return reader.drain(start + now) - start; }

  std::vector<Time> times_read() {
    std::vector<Time> times;
    for (std::string_view rest = queue.block().events(); !rest.empty();) {
      times.push_back(take_event(rest).header.time - start);
    }
    return times;
  }

  TraceReport report;
  EventQueue queue{report};
  SiteList sites;
  WriterThreads threads{{getpid()}, false, queue};
  AreaReader reader{SharedArea::invite(geteuid(), 4), true, {sites, threads, queue}};
  const SharedArea& area = reader.area();
  probe::BlockOwner owner = {getpid(), gettid(), 0, 0, ""};
  Time start = read_clock(CLOCK_MONOTONIC);
};

TEST_CASE_FIXTURE(Fixture, "probe area: a record under way holds time back, but not for ever") {
  write({10}, 0);
  CHECK(read(11 * second) > 11 * second - 1'000'000);
  write({10}, probe::block_is_busy);
  CHECK(read(12 * second) <= 11 * second);
  CHECK(read(13 * second) <= 11 * second);
  CHECK(read(15 * second) > 14 * second);
  CHECK(times_read() == std::vector<Time>{10});
}

TEST_CASE_FIXTURE(Fixture,
                  "probe area: a block is freed when it is closed or its thread has ended") {
  write({1}, 0);
  read(second);
  CHECK(area->taken[0] == 1);
  write({1, 2}, probe::block_is_closed);
  read(second);
  CHECK(area->taken[0] == 0);

  write({3}, probe::block_is_busy);
  threads.find(owner).has_ended = true;
  read(second);
  CHECK(area->taken[0] == 0);
  CHECK(times_read() == std::vector<Time>{1, 2, 3});
}

TEST_CASE_FIXTURE(Fixture, "probe area: a size that leads out of a block is damage, told once") {
  write({1, 2}, 0);
  SUBCASE("the block's") {
    area.blocks()[0].state |= 1 << 20;
  }
  SUBCASE("a record's") {
    area.blocks()[0].records[offsetof(probe::Record, size)] = 200;
  }
  read(second);
  CHECK(std::exchange(report, {}).losses().at(0).kind == Loss::records_damaged);
  read(second);
  CHECK(report.losses().empty());
  CHECK(times_read().empty());
}

TEST_CASE_FIXTURE(Fixture, "probe area: a new probe begins as the rules say") {
  area.set_rules({"shop:o*r", "*:?at", "dtq_io:read"});
  const auto is_on = [&](const char* provider, const char* name) {
    return area.gate(area.add_probe({provider, name})) == probe::gate_by_reader;
  };
  CHECK(is_on("shop", "order"));
  CHECK(is_on("shop", "or"));
  CHECK(!is_on("shop", "orders"));
  CHECK(is_on("zoo", "cat"));
  CHECK(!is_on("zoo", "goat"));
  CHECK(is_on("dtq_io", "read"));
  CHECK(!is_on("dtq_io", "cat"));
  CHECK(area.entries().size() == 7);
}

TEST_CASE_FIXTURE(Fixture, "probe area: one of another version is refused") {
  CHECK(SharedArea::attach(area.id()).has_value());
  ++area->version;
  CHECK_THROWS_WITH_AS(SharedArea::attach(area.id()), doctest::Contains("newer dtq"), Error);
}

TEST_CASE("probe area: a description must agree with its types") {
  const auto description = parse_description(0x641, "shop:order:a b:id,id,9 lives,");
  REQUIRE(description);
  CHECK(description->keywords == std::vector<std::string>{"a", "b"});
  CHECK(description->arguments == std::vector<Argument>{{"id", ValueType::integer},
                                                        {"id_2", ValueType::string},
                                                        {"_9_lives", ValueType::real}});
  CHECK(!parse_description(0x11, "shop:order::id,"));
  CHECK(!parse_description(0x1, "shop:order::a,b,"));
  CHECK(!parse_description(0x7, "shop:order::id,"));
  CHECK(!parse_description(0, "shop"));
  CHECK(!parse_description(0, "shop:\x1b[2J"));
}

TEST_CASE_FIXTURE(Fixture,
                  "probe area: whatever its records hold, an event's strings lie within it") {
  std::mt19937 random(1);
  constexpr std::string_view text = "shop:order::first,second,";
  const int entry = probe::dtq_area_intern(area.operator->(), 0x44, text.data(), text.size());

  for (int turn = 0; turn < 2000; ++turn) {
    struct {
      probe::Record record;
      std::array<std::uint64_t, 4> words;
    } written = {
        {read_clock(CLOCK_MONOTONIC), sizeof written, static_cast<std::uint16_t>(entry), 0, 0, 0},
        {7, 9}};
    reinterpret_cast<unsigned char*>(&written)[random() % sizeof written] = random();
    probe::Block& block = area.blocks()[0];
    block = {sizeof written | probe::block_is_ready | probe::block_is_closed,
             {getpid(), gettid(), 0, 0, ""},
             {}};
    std::memcpy(block.records, &written, sizeof written);
    area->taken[0] = 1;
    reader.drain(read_clock(CLOCK_MONOTONIC));
  }

  int events = 0;
  for (std::string_view rest = queue.block().events(); !rest.empty();) {
    const Event event = take_event(rest);
    if (event.header.kind == app_probe_hit) {
      REQUIRE(static_cast<std::size_t>(event.word(1) + event.word(2)) ==
              event.part(text_part).value_or("").size());
      ++events;
    }
  }
  CHECK(events > 500);
  CHECK(report.losses().at(0).kind == Loss::records_damaged);
}

}  // namespace
}  // namespace dtq::live::app
