#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>
#include <limits>
#include <random>

#include "made_trace.h"
#include "runtime/trace/formats/recording/stored_catalogue.h"
#include "runtime/trace/formats/recording/track.h"
#include "tests/support/files.h"
#include "tests/support/property.h"

namespace dtq::test {
namespace {

using namespace std::string_literals;

MadeReal random_real(std::mt19937_64& random) {
  using Limits = std::numeric_limits<double>;
  constexpr std::array odd_ones = {-0.0,   Limits::infinity(),  Limits::quiet_NaN(), Limits::max(),
                                   0x1p53, Limits::denorm_min()};
  const auto bits = static_cast<Word>(random());
  if (random() % 4 == 0) {
    return {random() % 2 == 0 ? bits : word_of(odd_ones[random() % odd_ones.size()])};
  }
  return {word_of(static_cast<double>(bits >> (random() % 64)) / 1000)};
}

MadeEvent random_event(std::mt19937_64& random, Time time, std::size_t field_count) {
  const auto any_size = [&] { return static_cast<Word>(random()) >> (random() % 64); };
  const auto tid = static_cast<std::int32_t>(1 + (random() % 4));
  MadeEvent event = {{}, time, tid / 2, tid, fmt::format("name{}", random() % 2)};
  if (random() % 20 == 0) {
    return event;
  }
  event.probe = {"event", "", "", fmt::format("e{}", random() % 5)};
  event.fields["arg0"] = any_size() | 1;
  event.fields["vtimestamp"] = any_size();
  event.fields["args->ms"] = random_real(random);
  if (random() % 3 == 0) {
    event.fields["arg1"] = {};
  }
  for (std::size_t i = 0; i < field_count; ++i) {
    const std::size_t field = random() % 300;
    auto& value = event.fields[fmt::format("args->f{}", field)];
    if (field % 3 == 0) {
      value = any_size();
    } else if (field % 3 == 1) {
      value = random_real(random);
    } else {
      value = std::string(random() % 3, static_cast<char>(random() % 3));
    }
  }
  for (std::size_t left = random() % 3; left > 0; --left) {
    event.memory.emplace_back(random(), std::string(random() % 4, 'm'), random() % 2 == 0);
  }
  return event;
}

TEST_CASE("recording: doubles with few decimals take about the room of integers") {
  const TemporaryFolder folder;
  const auto size_with = [&](const char* name, auto make) {
    MadeTrace trace = {.events = {}};
    for (Word i = 0; i < 10'000; ++i) {
      trace.events.push_back({.probe = {"event", "", "", "e"},
                              .tid = 1,
                              .fields = {{"args->x", make((i * i * 7919) % 5003)}}});
    }
    record_trace(trace, folder.path() / name, 0);
    CHECK((replay_trace(folder.path() / name).events == trace.events));
    return read_file(folder.path() / name).size();
  };
  const std::size_t integers = size_with("integers", [](Word n) { return n; });
  const std::size_t doubles = size_with("doubles", [](Word n) {
    return MadeReal{word_of(static_cast<double>(n) / (n % 100 == 0 ? 3 : 100))};
  });
  CHECK(doubles < integers * 5 / 4);
}

TEST_CASE("recording: any events come back as they went in") {
  check_property(8, [] {
    std::mt19937_64 random(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
    const Time unit = random() % 2 == 0 ? 1 : 1'000;
    MadeTrace trace = {.events = {}, .origin = random() >> 8};
    Time time = trace.origin;
    for (std::size_t left = random() % 1'500; left > 0; --left) {
      time += unit * ((random() % 3) * (random() >> (24 + (random() % 40))));
      trace.events.push_back(random_event(random, time, random() % 50 == 0 ? 200 : 2));
    }
    trace.end = time + (random() % 3);

    const TemporaryFolder folder;
    record_trace(trace, folder.path() / "t.dtq", static_cast<int>(random() % 2));
    const MadeTrace replayed = replay_trace(folder.path() / "t.dtq");
    RC_ASSERT((replayed.events == trace.events));
    RC_ASSERT(replayed.origin == trace.origin);
    RC_ASSERT(replayed.end == trace.end);
    RC_ASSERT(replayed.report.losses().empty());
  });
}

TEST_CASE("recording: a field and a probe may first appear in a later chunk") {
  MadeTrace trace = {.events = {}, .end = 70'001};
  for (Time time = 0; time < 70'000; ++time) {
    trace.events.push_back({{"event", "", "", "a"}, time, 1, 1});
  }
  trace.events.push_back({{"event", "", "", "a"}, 70'000, 1, 1, "", {{"args->late", "x"}}});
  trace.events.push_back({{"event", "", "", "b"}, 70'001, 1, 1});
  const TemporaryFolder folder;
  record_trace(trace, folder.path() / "t.dtq");
  CHECK((replay_trace(folder.path() / "t.dtq").events == trace.events));
}

TEST_CASE("recording: the file of version 1 still reads as it did") {
  const MadeTrace expected = version1_trace();
  const MadeTrace trace = replay_trace(trace_path("version1.dtq"));
  CHECK((trace.events == expected.events));
  CHECK(trace.origin == 4'000'000);
  CHECK(trace.end == 9'500'000'000);
  CHECK(trace.symbols == std::vector{"app`f4+0x10"s});

  CHECK(trace.info.recorded_from == "made trace");
  CHECK(trace.info.architecture == "aarch64");
  CHECK(trace.info.has_timestamps);
  CHECK(trace.info.wall_clock_offset == -1'000);
  CHECK(trace.info.target_pid == 70);
  REQUIRE(trace.info.tracer);
  const auto [pid, ppid, uid, gid] = *trace.info.tracer;
  CHECK(std::tuple(pid, ppid, uid, gid) == std::tuple(60, 59, 1000U, 100U));

  REQUIRE(trace.report.losses().size() == 1);
  CHECK(describe(trace.report.losses()[0]) == "made: byte 9: the buffer was full; 12 events lost");
  CHECK(trace.report.notices() == std::vector{Notice::remark("stored", "{}", "it is made up")});
}

TEST_CASE("recording: tracks are as the specification's examples") {
  const auto encoded = [](const std::vector<std::optional<Word>>& values) {
    recording::TrackBuilder track;
    for (std::uint32_t row = 0; row < values.size(); ++row) {
      if (values[row]) {
        track.add(row, *values[row]);
      }
    }
    std::string out;
    track.put(out, values.size(), track.values());
    return out;
  };
  CHECK(encoded({7, 7, 7, 7}) == "\1\0\1\16"s);
  CHECK(encoded({0, 50, 1, 50, 2, 50}) == "\2\0\5\0\144\2\0\2"s);
  CHECK(encoded({{}, 0, 0, {}}) == "\0\3\0\1\2\0"s);
}

TEST_CASE("recording: a description is covered only if no probe of it can have been left out") {
  const std::vector<ProbeName> recorded = {{"syscall", "", "read", "entry"},
                                           {"syscall", "", "read", "return"},
                                           {"syscall", "", "open*", "entry"},
                                           {"proc", "", "", ""}};
  CHECK(recording::is_covered({"syscall", "vmlinux", "openat", "entry"}, recorded));
  CHECK(recording::is_covered({"syscall", "", "read", ""}, recorded));
  CHECK(recording::is_covered({"proc", "", "", "exec-success"}, recorded));
  CHECK_FALSE(recording::is_covered({"syscall", "", "", "entry"}, recorded));
  CHECK_FALSE(recording::is_covered({"syscall", "", "read*", "entry"}, recorded));
  CHECK_FALSE(recording::is_covered({"syscall", "", "openat", ""}, recorded));
}

}  // namespace
}  // namespace dtq::test
