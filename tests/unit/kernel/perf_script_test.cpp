#include <doctest/doctest.h>

#include <algorithm>

#include "firings.h"
#include "runtime/base/error.h"
#include "tests/support/files.h"
#include "tests/support/truncation.h"

namespace dtq::test {
namespace {

std::string samples_in(std::string_view text) {
  const ReadTrace trace = read_content(text, "event", {"cpu", "args->period", "args->ip"});
  return firings_of(trace) + losses_of(trace);
}

TEST_CASE("perf script: it fires what the perf.data file that it was made from fires") {
  const std::vector<std::string> fields = {"cpu",
                                           "args->pid",
                                           "args->clone_flags",
                                           "args->sa_flags",
                                           "args->result",
                                           "args->parent_pid",
                                           "$args->filename",
                                           "$args->comm",
                                           "args[0]->pr_pid",
                                           "args[0]->pr_lwpid",
                                           "$args[0]"};
  const ReadTrace binary = read_path(trace_path("tasks.data"), "event,proc,sched", fields);
  const ReadTrace text = read_path(trace_path("tasks.perf_script"), "event,proc,sched", fields);
  REQUIRE(binary.firings.size() > 100);
  CHECK(firings_of(text) == firings_of(binary));
  CHECK(std::ranges::equal(text.firings, binary.firings, {}, &Firing::time, &Firing::time));
  CHECK(losses_of(text).empty());
}

TEST_CASE("perf script: any usual set of fields is read") {
  CHECK(samples_in(
            "  a 1 [2]     7 [003]  5.000001:  100 cycles:u:                10 f+0x1 (/a b)\n") ==
        "hardware:cycles a 1 [2] 7/7 ip=16 period=100 cpu=3\n");
  CHECK(samples_in("app  6/7  5.000000001: cpu-clock: \n\t              10 f (/a)\n") ==
        "software:cpu-clock app 6/7 ip=16\n");
  CHECK(samples_in("app 2     7 cpu_core/cycles/P: \n\t              10 f (/a)\n") ==
        "cpu_core:cycles app 2 7/7 ip=16\n");
  CHECK(samples_in("app     7     250000 cpu-clock:                10\n") ==
        "software:cpu-clock app 7/7 ip=16 period=250000\n");
  CHECK(samples_in("app     7 [001] K     2024-05-01 12:00:00.000001     5.000001: r1a8: \n") ==
        "raw:r1a8 app 7/7 cpu=1\n");
  CHECK(samples_in("app     7     5.000001:                10 f (/a)\n") ==
        "sample app 7/7 ip=16\n");
  CHECK(samples_in("app     7\n\t              10 f\n\napp     8\n\t              20 g\n") ==
        "sample app 7/7 ip=16\nsample app 8/8 ip=32\n");
  CHECK(samples_in("  :-1    -1 [000]  5.000001: cycles: \n") ==
        "hardware:cycles :-1 -1/-1 cpu=0\n");
}

TEST_CASE("perf script: a sample without a time refuses `timestamp`") {
  CHECK_FALSE(read_content("app 7 cpu-clock: \n", "event").info.has_timestamps);
}

TEST_CASE("perf script: a tracepoint's text ends where the sample's address begins") {
  CHECK(firings_of(read_content(
            "app 7 [0] 5.000001: my:probe: n=1 ffffffff81000010 f+0x10 ([kernel.kallsyms])\n"
            "app 7 [0] 5.000002: my:probe: [FAILED TO PARSE] n=2\n",
            "event", {"args->n"})) == "my:probe app 7/7 n=1\nmy:probe app 7/7 n=2\n");
}

TEST_CASE("perf script: a call chain is split into the kernel's frames and the process's") {
  const ReadTrace trace =
      read_path(trace_path("stacks.perf_script"), "profile", {"$stack", "$ustack", "arg1"});
  CHECK(
      firings_of(trace) ==
      "profile-99 GC [worker] 2 300/301 arg1=0 "
      "stack=\"vmlinux`clear_page+0x10\next4`ext4_readpage\n\" "
      "ustack=\"app`std::vector<int>::size() const+0x4\napp`sweep(int, char)+0x1c\n"
      "libc.so.6`0x9f00\n0x7f0000001000\n\"\n"
      "profile-99 GC [worker] 2 300/301 arg1=6700 stack=\"\" ustack=\"libc.so.6`memcpy+0x8\n\"\n");
}

TEST_CASE("perf script: the header's architecture names the calls") {
  CHECK(firings_of(read_path(trace_path("stacks.perf_script"), "syscall,event:page-faults",
                             {"errno", "args->addr"})) ==
        "read:entry app 300/300 errno=0\n"
        "read:return app 300/300 errno=11\n"
        "software:page-faults app 300/300 addr=281473366102016 errno=0\n");
}

TEST_CASE("perf script: profile fires on the best clock alone") {
  CHECK(firings_of(read_content("a 7 5.000001: 1 cycles: \na 8 5.000002: 10101010 cpu-clock: \n"
                                "a 9 5.000003: 1 instructions: \n",
                                "profile")) == "profile-99 a 8/8\n");
}

TEST_CASE("perf script: source lines and spaces in place of tabs change nothing") {
  const ReadTrace trace = read_content(
      "app 7 5.000001: cycles: \n                    10 f (/a)\n  a.c:12\n\t              20 g "
      "(/a)\n"
      "  a[20]\n",
      "event", {"$ustack"});
  CHECK(firings_of(trace) == "hardware:cycles app 7/7 ustack=\"a`f\na`g\n\"\n");
  CHECK(losses_of(trace).empty());
}

TEST_CASE("perf script: every loss is reported") {
  CHECK(
      samples_in("app 7 5.000001: cycles: \n\napp 7 5.000002: PERF_RECORD_LOST lost 12\n"
                 "\t              10 f (/a)\nWarning:\nProcessed 9 events and lost 2 chunks!\n") ==
      "hardware:cycles app 7/7\n"
      "line 3: perf's buffer was full; 12 events lost\n"
      "line 4: a line that is no event; 1 record skipped\n"
      "line 6: perf lost some of its buffers; an unknown number of events lost\n");
}

TEST_CASE("perf script: logs that look a little like it are left to their own formats") {
  for (const char* text : {
           "make 12 error: no rule\n7 1.000000 close(3) = 0\n",
           "12.000001: starting\n7 1.000000 close(3) = 0\n",
           "7 1.000000 write(1, \"app 7 [000] 5.000001: cycles: \", 30) = 30\n",
           "7 1.000000 write(1, \"app-7 [000] 5.000001: e: x\", 26) = 26\n",
           "7 1.000000 write(1, \"app 7 cycles: \", 14) = 14\n",
       }) {
    CAPTURE(text);
    CHECK(read_content(text, "syscall").info.format == "strace log");
  }
  CHECK(read_content("ts,message\n1,app-7 [000] 5.000001: e: x\n", "event", {}, {.time_unit = 0})
            .firings.size() == 1);
}

TEST_CASE("perf script: a text cut at any byte gives its whole samples") {
  std::size_t samples_in_longer = 5;
  read_every_prefix(
      read_file(trace_path("stacks.perf_script")), {{"ustack", FieldType::string}, {"arg1"}},
      [&](std::size_t, const ReadTrace& trace) {
        if (trace.info.format != "perf script text") {
          return;
        }
        const auto samples = static_cast<std::size_t>(std::ranges::count(
            trace.firings, "event", [](const Firing& f) { return f.probe.provider; }));
        CHECK(samples_in_longer - samples <= 1);
        samples_in_longer = samples;
      });
  CHECK(samples_in_longer == 1);
}

TEST_CASE("perf script: a call chain may follow a bare name") {
  CHECK(samples_in("sh \n\t              10 f\n\nWorker 2 \n\t              11 g\n\n"
                   "Worker 2    77 \n\t              12 g\n\n") ==
        "sample sh -1/-1 ip=16\nsample Worker 2 -1/-1 ip=17\nsample Worker 2 77/77 ip=18\n");
}

TEST_CASE("perf script: without ids, each event has the name that its line gives") {
  CHECK(samples_in("              sh 1.000001: cycles:\n        Worker 2 1.000002: cycles:\n") ==
        "hardware:cycles sh -1/-1\nhardware:cycles Worker 2 -1/-1\n");
}

TEST_CASE("perf script: the gaps that --deltatime prints do not pass for times") {
  std::string gaps = "app 7 0.000000: cycles:\n";
  std::string times = gaps;
  for (int i = 10; i < 30; ++i) {
    gaps += "app 7 0.000009: cycles:\napp 7 0.000002: cycles:\n";
    times += "app 7 0.0000" + std::to_string(i) + ": cycles:\n";
  }
  CHECK_THROWS_WITH_AS(samples_in(gaps), doctest::Contains("--deltatime"), Error);
  CHECK(read_content(times, "event").firings.size() == 21);
}

}  // namespace
}  // namespace dtq::test
