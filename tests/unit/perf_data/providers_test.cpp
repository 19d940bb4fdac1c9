#include "recording.h"
#include "runtime/base/error.h"
#include "runtime/trace/model/counters.h"
#include "tests/support/run_script.h"

namespace dtq::test {
namespace {

constexpr Word spin = 1;
constexpr Word reader = 2;
constexpr Word writer = 4;
constexpr Word mutex = 32;

struct LockTrace {
  LockTrace()
      : begin(recording.add_tracepoint("lock", "contention_begin",
                                       {"void * lock_addr;8;8;0", "unsigned int flags;16;4;0"})),
        end(recording.add_tracepoint("lock", "contention_end",
                                     {"void * lock_addr;8;8;0", "int ret;16;4;1"})) {
    recording.attr(begin).context_switch = 1;
    recording.follow(100);
    recording.comm({}, "a");
  }

  void leave(Time time, std::uint16_t how = 0) {
    recording.kernel_record(PERF_RECORD_SWITCH, {.time = time}, "",
                            PERF_RECORD_MISC_SWITCH_OUT | how);
  }
  void arrive(Time time) { recording.kernel_record(PERF_RECORD_SWITCH, {.time = time}, ""); }

  Recording recording;
  Recording::EventId begin;
  Recording::EventId end;
};

}  // namespace

TEST_CASE("lockstat: a mutex's turns of spinning and sleeping add up, around other waits") {
  LockTrace trace;
  trace.recording.hit(trace.end, {.time = 5}, words({6, 0}));
  trace.recording.hit(trace.begin, {.time = 10}, words({7, mutex | spin}));
  trace.recording.hit(trace.begin, {.time = 13}, words({7, mutex}));
  trace.recording.hit(trace.begin, {.time = 14}, words({8, spin}));
  trace.recording.hit(trace.end, {.time = 16}, words({8, 0}));
  trace.recording.hit(trace.begin, {.time = 50, .pid = 200}, words({7, mutex | spin}));
  trace.recording.hit(trace.end, {.time = 51, .pid = 200}, words({7, 0}));
  trace.recording.hit(trace.begin, {.time = 113}, words({7, mutex | spin}));
  trace.recording.hit(trace.end, {.time = 117}, words({7, 0}));
  CHECK(fire(trace.recording, {all("lockstat")}, {{"arg0"}, {"arg1"}}) ==
        Lines{"16 a/100 spin-spin 8 2", "51 :200/200 adaptive-spin 7 1",
              "117 a/100 adaptive-spin 7 7", "117 a/100 adaptive-block 7 100"});
}

TEST_CASE("lockstat: the flags choose the probe and the role") {
  LockTrace trace;
  Time time = 0;
  for (const Word flags : {reader, writer, spin | reader, Word{8}, Word{0}}) {
    trace.recording.hit(trace.begin, {.time = ++time}, words({7, flags}));
    trace.recording.hit(trace.end, {.time = ++time}, words({7, 0}));
  }
  CHECK(fire(trace.recording, {all("lockstat")}, {{"arg2"}}) ==
        Lines{"2 a/100 rw-block 1", "4 a/100 rw-block 0", "6 a/100 rw-spin 1",
              "8 a/100 adaptive-block 0", "10 a/100 semaphore-block 0"});
  CHECK(run_script("sysinfo:::rw_* { printf(\"%d %s\\n\", timestamp, probename); }",
                   trace.recording.file())
            .output == "2 rw_rdfails\n4 rw_wrfails\n\n");
}

TEST_CASE("vtimestamp: it is never 0, and stands still while the thread is off its CPU") {
  LockTrace trace;
  trace.arrive(10);
  trace.leave(15);
  trace.arrive(100);
  trace.recording.hit(trace.end, {.time = 102}, words({7, 0}));
  trace.arrive(200);  // its departure was lost
  trace.leave(203);
  CHECK(fire(trace.recording, {{"sched", "", "", "o*-cpu"}, all("event")}, {{"vtimestamp"}}) ==
        Lines{"10 a/100 on-cpu 1", "15 a/100 off-cpu 6", "100 a/100 on-cpu 6",
              "102 a/100 contention_end 8", "200 a/100 on-cpu 8", "203 a/100 off-cpu 11"});
}

TEST_CASE("curlwpsinfo: pr_stype tells what a thread sleeps on, and pr_state whether it does") {
  LockTrace trace;
  const auto enter = trace.recording.add_sys_enter();
  const auto exit = trace.recording.add_sys_exit();
  constexpr Word futex = 202;
  Time time = 0;
  const auto sleep = [&] {
    trace.leave(++time);
    trace.arrive(++time);
  };
  for (const Word operation : {128, 134}) {  // FUTEX_WAIT_PRIVATE and FUTEX_LOCK_PI_PRIVATE
    trace.recording.hit(enter, {.time = ++time}, words({futex, 8, operation, 0, 0, 0, 0}));
    sleep();
    trace.recording.hit(exit, {.time = ++time}, words({futex, 0}));
  }
  for (const Word flags : {mutex, writer, Word{0}}) {
    trace.recording.hit(trace.begin, {.time = ++time}, words({7, flags}));
    trace.recording.hit(trace.begin, {.time = ++time}, words({8, spin}));
    trace.recording.hit(trace.end, {.time = ++time}, words({8, 0}));
    sleep();
    trace.recording.hit(trace.end, {.time = ++time}, words({7, 0}));
  }
  sleep();
  trace.leave(++time, PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
  const ScriptRun run = run_script(R"(
    inline string kind[int type] = type == SOBJ_USER ? "user" : type == SOBJ_USER_PI ? "pi" :
        type == SOBJ_MUTEX ? "mutex" : type == SOBJ_RWLOCK ? "rw" : type == SOBJ_SEMA ? "sema" :
        type == SOBJ_CV ? "cv" : "none";
    sched:::off-cpu { printf("%c %s, ", curlwpsinfo->pr_sname, kind[curlwpsinfo->pr_stype]); }
    sched:::on-cpu /curlwpsinfo->pr_state != SONPROC/ { printf("not running"); })",
                                   trace.recording.file());
  CHECK(run.messages.empty());
  CHECK(run.output == "S user, S pi, S mutex, S rw, S sema, S cv, R none, \n");
}

TEST_CASE("curlwpsinfo: pr_stype is refused where futex calls were not recorded") {
  LockTrace trace;
  trace.leave(1);
  CHECK_THROWS_WITH_AS(
      run_script("sched:::sleep { trace(curlwpsinfo->pr_stype); }", trace.recording.file()),
      doctest::Contains("worked out from `syscall::futex:entry`"), Error);
  CHECK(run_script("sched:::sleep { trace(curlwpsinfo->pr_state == SSLEEP); }",
                   trace.recording.file())
            .output == "1\n");
}

TEST_CASE("intr: handlers that share a line, soft interrupts and vectors have their own probes") {
  Recording recording;
  const auto entry = recording.add_tracepoint("irq", "irq_handler_entry",
                                              {"char name[16];8;16;0", "int irq;24;4;1"});
  const auto exit =
      recording.add_tracepoint("irq", "irq_handler_exit", {"int irq;8;4;1", "int ret;12;4;1"});
  const auto soft = recording.add_tracepoint("irq", "softirq_entry", {"unsigned int vec;8;4;0"});
  const auto timer =
      recording.add_tracepoint("irq_vectors", "local_timer_exit", {"int vector;8;4;1"});
  recording.comm({}, "a");
  recording.hit(exit, {.time = 1}, pack(9, 1));
  recording.hit(entry, {.time = 2}, padded("ehci_hcd:usb1", 16) + pack(9));
  recording.hit(entry, {.time = 3, .cpu = 1}, padded("eth0", 16) + pack(9));
  recording.hit(exit, {.time = 4}, pack(9, 0));
  recording.hit(exit, {.time = 5, .cpu = 1}, pack(9, 1));
  recording.hit(soft, {.time = 6}, pack(3));
  recording.hit(soft, {.time = 7}, pack(99));
  recording.hit(timer, {.time = 8}, pack(236));
  CHECK(fire(recording, {all("intr")}, {{"arg0"}, {"arg1"}}) ==
        Lines{"1 a/100 unknown:return 9 1", "2 a/100 ehci_hcd_usb1:entry 9 0",
              "3 a/100 eth0:entry 9 0", "4 a/100 ehci_hcd_usb1:return 9 0",
              "5 a/100 eth0:return 9 1", "6 a/100 NET_RX:entry 3 0", "7 a/100 unknown:entry 99 0",
              "8 a/100 local_timer:return 236 0"});
  CHECK(run_script("intr:hard:eth0:return { trace(timestamp); }", recording.file()).output ==
        "5\n");
}

TEST_CASE("vminfo: a fault fires as_fault once, whichever events tell of it") {
  Recording recording;
  const auto tracepoint =
      recording.add_tracepoint("exceptions", "page_fault_user", {"unsigned long address;8;8;0"});
  recording.comm({}, "a");
  recording.hit(tracepoint, {.time = 1}, words({4096}));
  const std::vector<Field> fields = {{"arg0"}, {"args->address"}};
  CHECK(fire(recording, {all("vminfo")}, fields) == Lines{"1 a/100 as_fault 1 4096"});

  const auto minor_faults =
      recording.add_event("minor-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN);
  const auto major_faults =
      recording.add_event("major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ);
  recording.attr(minor_faults).sample_period = 10;
  recording.sample(minor_faults, {.time = 2});
  recording.sample(major_faults, {.time = 3});
  const ReadTrace trace = read_bytes(recording.file(), {all("vminfo")}, fields);
  CHECK(lines_of(trace, fields) ==
        Lines{"2 a/100 as_fault 10 -", "3 a/100 as_fault 1 -", "3 a/100 maj_fault 1 -"});
  CHECK(has_notice(trace, "page faults were sampled"));
}

TEST_CASE("vminfo and sysinfo: arg0 is what a tracepoint adds to the statistic") {
  Recording recording;
  const auto shrink = recording.add_tracepoint(
      "vmscan", "mm_vmscan_lru_shrink_inactive",
      {"unsigned long nr_scanned;8;8;0", "unsigned long nr_reclaimed;16;8;0"});
  const auto call = recording.add_tracepoint("ipi", "ipi_send_cpu", {"unsigned int cpu;8;4;0"});
  recording.comm({}, "a");
  recording.hit(shrink, {.time = 1}, words({32, 5}));
  recording.hit(shrink, {.time = 2}, words({32, 0}));
  recording.hit(call, {.time = 3}, pack(1));
  CHECK(fire(recording, {all("vminfo"), all("sysinfo")}, {{"arg0"}}) ==
        Lines{"1 a/100 scan 32", "1 a/100 dfree 5", "2 a/100 scan 32", "3 a/100 xcalls 1"});
}

TEST_CASE("sysinfo: a probe says which of its calls the trace lacks") {
  Recording recording;
  const auto read = recording.add_tracepoint("syscalls", "sys_exit_read",
                                             {"int __syscall_nr;8;4;1", "long ret;16;8;1"});
  recording.hit(read, {.time = 1}, words({0, 12}));
  const ScriptRun run = run_script("sysinfo:::readch { trace(arg0); }", recording.file());
  CHECK(run.output == "12\n");
  REQUIRE(run.messages.size() == 1);
  CHECK(run.messages[0].starts_with("sysinfo:::readch leaves out the calls that the trace lacks"));
  CHECK_THROWS_WITH(run_script("sysinfo:::writech {}", recording.file()),
                    doctest::Contains("matches no probe"));
}

TEST_CASE("cpc: a name gives perf's type, config, modes and period") {
  CHECK(CounterSpec::parse("cache-misses-user-10000") ==
        CounterSpec{PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, true, false, 10000});
  CHECK(CounterSpec::parse("PAPI_tot_ins-all-5000") == CounterSpec::parse("instructions-all-5000"));
  CHECK(CounterSpec::parse("cpu_clock-kernel-1") ==
        CounterSpec{PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, false, true, 1});
  CHECK(CounterSpec::parse("PAPI_tlb_dm-all-1").config == 0x10003);
  for (const char* name : {"", "cycles", "cycles-1", "cycles-all-0", "cycles-all-1x", "-all-1",
                           "cycles-both-1", "cycles-all-99999999999999999999"}) {
    CHECK_THROWS_AS(CounterSpec::parse(name), Error);
  }
  CHECK_THROWS_WITH(CounterSpec::parse("cyles-all-1"), doctest::Contains("did you mean `cycles`"));
}

TEST_CASE("cpc: a recording's samples fire under any name of their event") {
  Recording recording;
  const auto misses =
      recording.add_event("branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES);
  recording.attr(misses).sample_period = 5000;
  recording.comm({}, "a");
  recording.sample(misses, {.time = 1});
  recording.sample(misses, {.time = 2}, {}, PERF_RECORD_MISC_USER);
  const std::vector<Field> fields = {{"arg0"}, {"arg1"}};
  CHECK(fire(recording, {all("cpc")}, fields) ==
        Lines{"1 a/100 branch-misses-all-5000 -4096 0", "2 a/100 branch-misses-all-5000 0 16384"});
  const ReadTrace same = read_bytes(recording.file(), {{"cpc", "", "", "PAPI_br_msp-user-5000"}});
  CHECK(lines_of(same) == Lines{"2 a/100 PAPI_br_msp-user-5000"});
  CHECK(same.report.notices().empty());
  CHECK(has_notice(read_bytes(recording.file(), {{"cpc", "", "", "branch-misses-all-7"}}),
                   "which are those of cpc:::branch-misses-all-5000"));
}

}  // namespace dtq::test
