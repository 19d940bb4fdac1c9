// The bundled reports, live, against what tests/programs/known_load.c does. A loaded machine makes
// every wait longer, so most of these are bounds.
#include <fmt/core.h>

#include <regex>

#include "tests/support/back_ends.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

std::string report(const BackEnd& back_end, std::string_view script, std::string_view arguments,
                   int milliseconds = 0) {
  const std::string text = read_file(source_path(fmt::format("scripts/{}.d", script)));
  const Outcome outcome =
      back_end.trace(text, fmt::format("./known_load {}", milliseconds), arguments);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(outcome.err.find("error") == std::string::npos);
  // Beside JSON, the program's own output goes to standard error.
  return outcome.err + outcome.out;
}

// What the pattern's group matches.
double figure(const std::string& report, const std::string& pattern) {
  std::smatch match;
  REQUIRE_MESSAGE(std::regex_search(report, match, std::regex(pattern)), pattern);
  return std::stod(match[1]);
}

// The time in the first row of that name, in cpu_report's JSON.
double milliseconds_of(const std::string& report, std::string_view name) {
  return figure(report, fmt::format(R"("{}","TIME":(\d+))", name)) / 1e6;
}

bool has(const std::string& report, std::string_view text) {
  return report.find(text) != std::string::npos;
}

TEST_CASE("reports, live: cpu_report agrees with getrusage") {
  SKIP_IF(perf_obstacle());
  const Stage stage({"known_load"});
  for_each_back_end(stage, [](const BackEnd& back_end) {
    const std::string out = report(back_end, "cpu_report", "top=0 --format json", 150);
    INFO(out);
    CHECK(figure(out, R"("CALL":"clock_nanosleep",[^}]*"COUNT":(\d+))") == 3);
    CHECK((has(out, R"("KIND":"Dispatch","TIME":null)") || !back_end.is_unprivileged()));
    // A hypervisor's time counts here, and may not in getrusage.
    const double used = (figure(out, R"(user (\d+))") + figure(out, R"(system (\d+))")) / 1000;
    CHECK(milliseconds_of(out, "Busy") > 0.9 * used);
    CHECK(milliseconds_of(out, "Busy") < 3 * used);
    CHECK(milliseconds_of(out, "Application") > 100);
    CHECK(milliseconds_of(out, "pread64") > 100);
  });
}

// Under ptrace, a thread is switched out twice for each call.
TEST_CASE("reports, live: cpu_report counts all the time of a program that makes many calls") {
  SKIP_IF(perf_obstacle());
  for_each_back_end(Stage({"odd_lives"}), [](const BackEnd& back_end) {
    const std::string text = read_file(source_path("scripts/cpu_report.d"));
    const Outcome run = back_end.trace(text, "./odd_lives many_calls", "--format json");
    INFO(run.out, run.err);
    CHECK(milliseconds_of(run.out, "Busy") > 0.93 * figure(run.err, R"(used ([\d.]+) ms)"));
  });
}

TEST_CASE("reports, live: the threads' sleeps") {
  SKIP_IF(perf_obstacle());
  const Stage stage({"known_load"});
  for_each_back_end(stage, [](const BackEnd& back_end) {
    const std::string calls = report(back_end, "syscall_time", "call=clock_nanosleep");
    CHECK_MESSAGE(figure(calls, R"(\nclock_nanosleep +(\d+))") == 3, calls);
    const std::string log = report(back_end, "thread_sched", "");
    CHECK_MESSAGE(has(log, "sleeping on an event in clock_nanosleep"), log);
    CHECK_MESSAGE(has(log, "known_load`nap+"), log);
    const std::string waits = report(back_end, "offcpu", "state=sleep");
    CHECK_MESSAGE(has(waits, "known_load`nap+"), waits);
    const std::string states = report(back_end, "microstates", "");
    // The second thread makes at least three voluntary switches.
    CHECK_MESSAGE(std::regex_search(states, std::regex(R"( ([3-9]|\d\d+) +\d+ +\d+ +0\n)")),
                  states);
    CHECK(has(states, "Not recorded: wakeups") == back_end.is_unprivileged());
  });
}

TEST_CASE("reports, live: faults and samples are in the functions that cause them") {
  SKIP_IF(perf_obstacle());
  const Stage stage({"known_load"});
  for_each_back_end(stage, [](const BackEnd& back_end) {
    const std::string faults = report(back_end, "profile", "domain=faults per_cpu=0");
    CHECK_MESSAGE(figure(faults, R"((\d+)  known_load`touch_pages)") >= 500, faults);
    const std::string pages = report(back_end, "page_faults", "frames=0");
    CHECK_MESSAGE(figure(pages, R"(known_load +\d+ +\d+ +(\d+) +[\d.]+[mu]?s)") >= 500, pages);
    const std::string graph = report(back_end, "profile", "mode=stack rate=199", 100);
    CHECK_MESSAGE(has(graph, "calls  known_load`compute"), graph);
  });
}

}  // namespace
}  // namespace dtq::test
