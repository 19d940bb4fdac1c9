// The files that tests/traces/record_perf.sh made.
#include <algorithm>
#include <map>
#include <utility>

#include "recording.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

// By "EXECNAME FUNCTION:NAME".
std::map<std::string, int> count_firings(const ReadTrace& trace) {
  std::map<std::string, int> counts;
  for (const Firing& firing : trace.firings) {
    ++counts[fmt::format("{} {}:{}", firing.execname, firing.probe.function, firing.probe.name)];
  }
  return counts;
}

TEST_CASE("io_threads.data has the calls that the program makes") {
  const ReadTrace trace = read_trace(trace_path("io_threads.data"), {all("syscall")}, {{"errno"}});
  std::map<std::string, int> counts = count_firings(trace);
  CHECK(counts["io-writer write:entry"] == 120);
  CHECK(counts["io-writer lseek:return"] == 120);
  CHECK(counts["io-reader read:entry"] == 60);
  CHECK(std::ranges::count_if(trace.firings, [](const Firing& firing) {
          return firing.execname == "io-opener" && firing.probe.function == "openat" &&
                 firing.integers.at("errno") == ENOENT;
        }) == 30);
  CHECK(trace.info.target_pid == trace.firings.front().thread.pid);
  CHECK(trace.report.losses().empty());
  CHECK(trace.report.notices().empty());
}

TEST_CASE("tasks.data tells each fact about processes once") {
  const ReadTrace trace = read_trace(trace_path("tasks.data"), {all("proc")});
  std::map<std::string, int> counts = count_firings(trace);
  CHECK(counts["sh :create"] == 2);
  CHECK(counts["sh :exec"] == 2);
  CHECK(counts["sleep :exec-success"] == 1);
  CHECK(counts["io_threads :lwp-create"] == 4);
  CHECK(counts["io-writer :lwp-exit"] == 2);
  CHECK(counts["io-writer :exit"] == 0);
  CHECK(counts["io_threads :exit"] == 1);
  CHECK(counts["sh :signal-send"] == 1);
  CHECK(counts["sh :signal-handle"] == 3);  // its own signal, and SIGCHLD twice
  CHECK(trace.info.wall_clock_offset);
}

TEST_CASE("in tasks.data, each thread goes on and off the CPU by turns") {
  const ReadTrace trace = read_trace(trace_path("tasks.data"), {{"sched", "", "", "o*-cpu"}});
  std::map<std::int32_t, std::string> last;
  REQUIRE(trace.firings.size() > 10);
  for (const Firing& firing : trace.firings) {
    CHECK(std::exchange(last[firing.thread.tid], firing.probe.name) != firing.probe.name);
  }
}

TEST_CASE("each sample of cpu_clock.data is a profile sample in one mode") {
  const std::string path = trace_path("cpu_clock.data");
  const ReadTrace trace = read_trace(path, {all("profile")}, {{"arg0"}, {"arg1"}});
  CHECK(trace.firings.size() == 245);  // as `perf report --stats` counts them
  for (const Firing& firing : trace.firings) {
    CHECK(firing.probe.name == "profile-997");
    CHECK((firing.integers.at("arg0") < 0) != (firing.integers.at("arg1") > 0));
  }
}

}  // namespace
}  // namespace dtq::test
