#include "runtime/trace/live/ptrace/stop_hider.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

namespace dtq::live {
namespace {

// One thread, which is on the CPU from time 1.
struct Timeline {
  Timeline() {
    add(1, task_found);
    add(1, switched_in);
    CHECK(shown_until(1) == "found@1 in@1 ");
  }

  void add(Time time, std::uint8_t kind, Word word = 0, std::span<const Part> parts = {}) {
    hider.input().add({time, 7, 7, 0, 0, kind, 0, 0}, {&word, 1}, parts);
  }

  void stop(Time time, Side side, EventKind kind, std::span<const Part> parts = {}) {
    add(time, stop_marker, static_cast<Word>(side), parts);
    add(time, kind);
  }

  std::string shown_until(Time time) {
    constexpr std::array names = {"found", "entry", "return", "", "",    "",
                                  "exit",  "",      "",       "", "out", "in"};
    complete = hider.advance(time);
    CHECK(sorter.add(output.block()) == 0);
    output.block().clear();
    sorter.complete_until(key_of(complete));
    std::string shown;
    sorter.release([&](const Event& event) {
      const Time at = event.header.time;
      if (event.header.kind == stop_ended) {
        shown += fmt::format("stop@{}-{} ", event.word(0), at);
        return true;
      }
      shown += fmt::format("{}@{}{} ", names.at(event.header.kind), at,
                           event.part(user_stack_part).value_or(""));
      return true;
    });
    CHECK(report.losses().empty());
    return shown;
  }

  TraceReport report;
  EventQueue output{report};
  Sorter sorter{{}};
  StopHider hider{output};
  Time complete = 0;
};

TEST_CASE("stop hider: a call lies between its two stops, and keeps its own sleep") {
  Timeline timeline;
  timeline.add(10, switched_out);
  timeline.stop(15, Side::after, call_entry, std::array{Part{user_stack_part, "+stack"}});
  timeline.add(20, switched_in);
  timeline.add(22, switched_out);
  timeline.add(50, switched_in);
  timeline.add(53, switched_out);
  timeline.stop(58, Side::before, call_return);
  timeline.add(60, switched_in);
  timeline.add(70, switched_out);
  timeline.add(80, switched_in);
  CHECK(timeline.shown_until(100) ==
        "stop@10-20 entry@20 out@22+stack in@50 return@53 stop@53-60 out@70 in@80 ");
}

TEST_CASE("stop hider: a switch waits until the tracer has looked for a stop") {
  Timeline timeline;
  timeline.add(10, switched_out);
  timeline.add(12, horizon_marker, 9);
  CHECK(timeline.shown_until(100) == "");
  CHECK(timeline.complete == 10);
  CHECK(timeline.hider.awaits_horizon());

  SUBCASE("and found none") {
    timeline.add(110, horizon_marker, 105);
    CHECK(timeline.shown_until(200) == "out@10 ");
  }
  SUBCASE("and found one") {
    timeline.stop(110, Side::before, task_exited);
    timeline.add(120, switched_in);
    CHECK(timeline.shown_until(200) == "exit@10 out@10 ");
  }
  CHECK(timeline.complete == 200);
}

TEST_CASE("stop hider: an entry is not lost with the switch that follows it") {
  Timeline timeline;
  timeline.add(10, switched_out);
  timeline.stop(15, Side::after, call_entry);
  CHECK(timeline.shown_until(100) == "");
  CHECK(timeline.shown_until(1'000'000'000) == "entry@100 ");
}

}  // namespace
}  // namespace dtq::live
