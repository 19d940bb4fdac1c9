#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "driver/view/call_tree.h"
#include "driver/view/durations.h"
#include "driver/view/history.h"
#include "driver/view/shown_text.h"
#include "driver/view/slice_sample.h"
#include "driver/view/tick_line.h"
#include "driver/view/time_bins.h"
#include "tests/support/read_text.h"

namespace dtq::view {
namespace {

using test::contains;

template <typename Part, typename... Arguments>
std::string json_of(const Part& part, Arguments... arguments) {
  std::string out;
  Json json(out);
  part.write_json(json, arguments...);
  return out;
}

TEST_CASE("view: a sample keeps what is long, rare or in a quiet thread, and thins evenly") {
  constexpr std::size_t budget = 1'000 * sizeof(SampledSlice);
  constexpr Time count = 50'000;
  std::size_t left_out = 0;
  SliceSample sample(budget, [&](const SampledSlice& /*slice*/) { ++left_out; });
  Durations durations;
  for (Time time = 0; time < count; ++time) {
    // The longest of all is in the crowded band, where only its length can save it.
    const Time usual = time == 33'333 ? 1'200 : 1'050 + (time % 100);
    const Time duration = time % 10'000 == 1 ? 3 : usual;
    sample.offer({.start = time,
                  .duration = duration,
                  .kind = time % 10'000 == 2 ? 1U : 0U,
                  .track = time % 10'000 == 3 ? 1U : 0U,
                  .band = static_cast<std::uint16_t>(durations.add(duration)),
                  .shape = SliceShape::interval},
                 [] { return ""; });
  }
  const std::vector<SampledSlice>& kept = sample.finish(budget);
  CHECK(kept.size() == 1'000);
  CHECK(kept.size() + left_out == count);
  CHECK(std::ranges::is_sorted(kept, {}, &SampledSlice::start));
  CHECK(std::ranges::count(kept, 1'200, &SampledSlice::duration) == 1);
  CHECK(std::ranges::count(kept, 3, &SampledSlice::duration) == 5);
  CHECK(std::ranges::count(kept, 1, &SampledSlice::kind) == 5);
  CHECK(std::ranges::count(kept, 1, &SampledSlice::track) == 5);
  std::array<int, 5> fifths = {};
  for (const SampledSlice& slice : kept) {
    ++fifths[slice.start * fifths.size() / count];
  }
  CHECK(std::ranges::min(fifths) > 150);
}

TEST_CASE("view: of slices with the same times, the one that ends last is the outermost") {
  SliceSample sample(1 << 20, [](const SampledSlice& /*slice*/) {});
  for (std::uint32_t kind = 0; kind < 10; ++kind) {
    sample.offer({.start = 5, .duration = 1, .kind = kind}, [] { return ""; });
  }
  CHECK(std::ranges::is_sorted(sample.finish(1 << 20), std::greater(), &SampledSlice::kind));
}

TEST_CASE("view: percentiles are within 1.1%, and the extremes are exact") {
  Durations durations;
  CHECK(contains(json_of(durations), R"("count":0,"total":0,"min":0,"max":0,)"));
  for (Time duration = 0; duration <= 1'000; ++duration) {
    durations.add(duration * 1'000);
  }
  const std::string json = json_of(durations);
  CHECK(contains(json, R"("count":1001,"total":500500000,"min":0,"max":1000000,)"));
  for (const int percent : {50, 90, 99}) {
    const double estimate = std::stod(json.substr(json.find(fmt::format("p{}", percent)) + 5));
    CHECK(std::abs((estimate / (percent * 10'000)) - 1) < 0.011);
  }
  CHECK(durations.add(std::numeric_limits<Time>::max()) == 64 * Durations::bands_per_octave);
}

TEST_CASE("view: bins widen as the trace grows, and lose no count") {
  TimeBins bins(4);
  bins.add(0, 0);
  bins.add(1, 3);
  CHECK(json_of(bins) == R"({"width":1,"counts":[1,1,1,1]})");
  bins.add(13, 13);
  CHECK(json_of(bins) == R"({"width":4,"counts":[4,0,0,1]})");
}

TEST_CASE("view: a call tree folds its narrowest frames into their callers") {
  CallTree tree;
  tree.add("a`chop+0x4\na`main+0x1\n", 5);
  tree.add("a`chop+0x8\na`main+0x2\n", 2);
  tree.add("a`lick\na`stir\na`main\n");
  CHECK(json_of(tree) == R"({"folded":0,"frames":[[0,"",8],[0,"a`main",8],[1,"a`chop",7],)"
                         R"([1,"a`stir",1],[3,"a`lick",1]]})");
  tree.prune(3);
  tree.add("a`chop+0x4\na`main+0x1\n");
  CHECK(json_of(tree) == R"({"folded":1,"frames":[[0,"",9],[0,"a`main",9],[1,"a`chop",8]]})");
}

TEST_CASE("view: a long history is thinned to its peaks") {
  History history(false);
  for (Time time = 0; time < 20'000; ++time) {
    history.add(time, "", {time == 7'777 ? 99.0 : 1.0});
  }
  const std::string json = json_of(history, Time{0}, std::size_t{100});
  CHECK(contains(json, R"("stride":256,)"));
  CHECK(contains(json, "[7777,[[0,99,0,0]]]"));
}

TEST_CASE("view: a heat map adds up the keys that have no room") {
  History history(true);
  for (int key = 1; key <= 14; ++key) {
    history.add(5, std::to_string(key), {static_cast<double>(key), {8, 15}});
  }
  const std::string json = json_of(history, Time{0}, std::size_t{100});
  CHECK(contains(json, R"x("4","3","(further keys)"])x"));
  CHECK(contains(json, "[12,3,8,15]"));
}

TEST_CASE("view: a printed line has titled quantities, and its names and ids are its key") {
  const Printout printout = {{"profile:::tick-1s", 77, 0, 0, ""},
                             "77 3 10.0.0.1 1.50KiB - waits=4\n",
                             {std::uint64_t{77}, 3, "10.0.0.1", "1.50KiB", "-", "4"}};
  const Printout head = {{}, "", {"AT", "CPU", "PEER", "READ IN", "SHARE", "N"}};
  const TickLine line = read_tick_line(printout, headings_in(head));
  CHECK(line.key == "3, 10.0.0.1");
  REQUIRE(line.columns.size() == 2);
  CHECK(line.columns[0].title == "READ IN");
  CHECK(line.columns[0].unit == "bytes");
  CHECK(line.columns[0].value == 1536);
  CHECK(line.columns[1].title == "waits");
  CHECK(read_tick_line({{}, "After 5 s:\n", {5}}, {}).columns.empty());
}

TEST_CASE("view: a name is cut between characters, and has no control characters") {
  CHECK(shown_name("a\tb\xff") == R"(a\tb\xff)");
  CHECK(shown_name(std::string(299, 'a') + "éz") == std::string(299, 'a') + "…");
}

}  // namespace
}  // namespace dtq::view
