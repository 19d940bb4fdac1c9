// What the bundled reports make of facts that only a perf.data file holds.
#include "driver/session/session.h"
#include "recording.h"
#include "tests/support/run_script.h"

namespace dtq::test {
namespace {

std::string report(const std::string& script, const Recording& recording) {
  const ScriptRun run = run_script(find_script(script).text, recording.file());
  CHECK(run.messages == std::vector<std::string>{});
  return run.output;
}

void run_between(Recording& recording, Time from, Time to, std::int32_t cpu) {
  recording.kernel_record(PERF_RECORD_SWITCH, {.time = from, .cpu = cpu}, "");
  recording.kernel_record(PERF_RECORD_SWITCH, {.time = to, .cpu = cpu}, "",
                          PERF_RECORD_MISC_SWITCH_OUT);
}

TEST_CASE("reports: thread_sched tells a move between nodes from one within a node") {
  Recording recording;
  recording.attr(recording.add_cpu_clock()).context_switch = 1;
  const auto list = [](std::string_view cpus) { return pack(8) + padded(cpus); };
  recording.other_features[14] =
      pack(2, 0) + words({0, 0}) + list("0-1") + pack(1) + words({0, 0}) + list("2-3");
  recording.comm({}, "app");
  run_between(recording, 1000, 2000, 0);
  run_between(recording, 3000, 4000, 0);
  run_between(recording, 5000, 6000, 1);
  run_between(recording, 7000, 8000, 2);
  const std::string log = report("thread_sched", recording);
  INFO(log);
  for (const char* part :
       {" 0  app   restarted on the same CPU\n", " 1  app   migrated from CPU 0\n",
        " 2  app   migrated from CPU 1, and from node 0 to 1\n",
        "app      4          0       4          2           1\n"}) {
    CHECK_MESSAGE(log.find(part) != std::string::npos, part);
  }
}

TEST_CASE("perf.data: faults have ends only if none is left out") {
  Recording recording;
  const auto add = [&](const char* name, std::uint64_t config) {
    const auto event = recording.add_event(name, PERF_TYPE_SOFTWARE, config);
    recording.attr(event).sample_period = 1;
    return event;
  };
  const auto any = add("page-faults", PERF_COUNT_SW_PAGE_FAULTS);
  const auto minor_fault = add("minor-faults", PERF_COUNT_SW_PAGE_FAULTS_MIN);
  const auto major_fault = add("major-faults", PERF_COUNT_SW_PAGE_FAULTS_MAJ);
  recording.comm({}, "app");
  recording.sample(any, {.time = 1000});
  recording.sample(minor_fault, {.time = 3000});
  recording.sample(any, {.time = 4000});
  recording.sample(major_fault, {.time = 9000});
  CHECK(report("page_faults", recording).find("2      1      -  7.00us\n") != std::string::npos);

  recording.attr(minor_fault).sample_period = 2;
  CHECK(offered(recording, "vminfo") == Lines{"as_fault", "maj_fault"});
}

}  // namespace
}  // namespace dtq::test
