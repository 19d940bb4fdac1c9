#include <fmt/core.h>

#include "read_log.h"

namespace dtq::test {
namespace {

TEST_CASE("strace: every kind of leader gives the same calls") {
  struct Case {
    const char* first;
    const char* second;
    Time gap;
  };
  const std::vector<Case> cases = {
      {"", "", 0},
      {"12345 ", "12345 ", 0},
      {"08:09:33 ", "08:09:35 ", 2'000'000'000},
      {"7     08:09:33.100 ", "7     08:09:33.350 ", 250'000'000},
      {"[pid     7] 1700000000.000001 ", "[pid     7] 1700000000.000003 ", 2000},
      {"1700000000.000000001 ", "1700000000.000000008 ", 7},
      {"1700000000 ", "1700000001 ", 1'000'000'000},
      {"7     95.000001 ", "7     95.000003 ", 2000},
      {"     0.000000 ", "    12.000040 ", 12'000'040'000},
      {"7          0.000000 ", "7          3.000040 ", 3'000'040'000},
      {"08:09:33.000100 (+     0.000000) ", "08:09:33.000300 (+     0.000199) ", 200'000},
      {"08:09:33 (+     0.000000) ", "08:09:33 (+     0.000199) ", 199'000},
      {"7<a b> [  39] [00007f1226c6bad7] ", "7<a b> [   3] [????????????????] ", 0},
      {"[pid 7<sh>] [system_u:object_r:bin_t:s0] 08:09:33 ", "[pid 7<sh>] 08:09:34 ",
       1'000'000'000},
      {"23:59:59.900000 ", "00:00:00.100000 ", 200'000'000},
  };
  for (const Case& one : cases) {
    CAPTURE(one.first);
    const ReadTrace trace =
        read_log(fmt::format("{}sync() = 0\n{}close(3) = 0\n", one.first, one.second), entries);
    REQUIRE(show(trace, "{probe} {arg0}") == Lines{"sync:entry 0", "close:entry 3"});
    CHECK(trace.info.has_timestamps == (one.gap != 0));
    CHECK(trace.firings[1].time - trace.firings[0].time == one.gap);
    CHECK(losses(trace).empty());
  }
}

TEST_CASE("strace: only -ttt ties the clock to the calendar") {
  const ReadTrace dated = read_log("1700000000.5 sync() = 0\n", entries);
  CHECK(dated.info.wall_clock_offset == 0);
  CHECK(show(dated, "{time}") == Lines{"1700000000500000000"});
  CHECK_FALSE(read_log("08:09:33 sync() = 0\n").info.wall_clock_offset);
  CHECK(show(read_log("sync() = 0 <0.5>\n"), "{time}") == Lines{"0", "0"});
}

TEST_CASE("strace: a return is at its entry plus its duration, even before earlier lines") {
  const ReadTrace trace = read_log(R"(
1 1700000000.000000 fsync(3 <unfinished ...>
2 1700000000.000100 close(4) = 0 <0.000010>
1 1700000000.000120 <... fsync resumed>) = 0 <0.000095>
)");
  CHECK(show(trace, "{us} {probe}") ==
        Lines{"0 fsync:entry", "95 fsync:return", "100 close:entry", "110 close:return"});
  CHECK(losses(trace).empty());
}

TEST_CASE("strace: without durations a return is at the time of its line") {
  const ReadTrace trace = read_log(R"(
1 1700000000.000000 fsync(3 <unfinished ...>
2 1700000000.000100 close(4) = 0
1 1700000000.000120 <... fsync resumed>) = 0
)",
                                   returns);
  CHECK(show(trace, "{us} {probe}") == Lines{"100 close:return", "120 fsync:return"});
}

TEST_CASE("strace: whole-second stamps keep durations and each thread's order") {
  const ReadTrace trace = read_log(R"(
08:00:00 fsync(3) = 0 <0.000300>
08:00:00 close(3) = 0 <0.000020>
)");
  CHECK(show(trace, "{us}") == Lines{"0", "300", "300", "320"});
  CHECK(losses(trace).empty());
}

TEST_CASE("strace: the lines of -z, which are written on return, are put back in order") {
  const ReadTrace trace = read_log(R"(
2 23:59:59.999950 close(4) = 0 <0.000010>
2 00:00:00.000000 close(5 <unfinished ...>
)                                       = 0 <0.000010>
1 23:59:59.999900 fsync(3) = 0 <0.000200>
2 00:00:00.000200 close(6) = 0 <0.000010>
)",
                                   entries);
  CHECK(show(trace, "{us} {arg0}") == Lines{"0 3", "50 4", "100 5", "300 6"});
  CHECK(losses(trace).empty());
}

TEST_CASE("strace: a clock that is set back is reported") {
  const ReadTrace trace = read_log(R"(
02:59:59 close(3) = 0
02:00:00 close(4) = 0
)",
                                   entries);
  CHECK(show(trace, "{us} {arg0}") == Lines{"0 3", "0 4"});
  CHECK(losses(trace) == Lines{"line 2: the time goes back; 1 event fired late"});
}

}  // namespace
}  // namespace dtq::test
