#include <algorithm>

#include "recording.h"
#include "tests/support/run_script.h"

namespace dtq::test {
namespace {

// A recording of raw_syscalls, one event a nanosecond.
struct Calls : Recording {
  void enter(Word number, Word first_argument = 0) {
    hit(sys_enter, {.time = ++now}, words({number, first_argument, 2, 3, 4, 5, 6}));
  }
  void leave(Word number, Word result) { hit(sys_exit, {.time = ++now}, words({number, result})); }

  EventId sys_enter = add_sys_enter();
  EventId sys_exit = add_sys_exit();
  Time now = 0;
};

TEST_CASE("perf.data: raw_syscalls gives arguments, results and errno") {
  Calls calls;
  calls.enter(0, 3);
  calls.leave(0, 512);
  calls.enter(257, -100);
  calls.leave(257, -2);
  calls.enter(9);
  calls.leave(9, -4096);
  CHECK(fire(calls, {all("syscall")}, {{"arg0"}, {"arg5"}, {"errno"}}) ==
        Lines{"1 :100/100 read:entry 3 6 0", "2 :100/100 read:return 512 0 0",
              "3 :100/100 openat:entry -100 6 0", "4 :100/100 openat:return -1 0 2",
              "5 :100/100 mmap:entry 0 6 0", "6 :100/100 mmap:return -4096 0 0"});
  CHECK(fire(calls, {{"syscall", "", "openat", "return"}}) == Lines{"4 :100/100 openat:return"});
}

TEST_CASE("perf.data: calls are named by the recording's architecture") {
  Calls calls;
  calls.enter(63);
  calls.enter(470);
  calls.enter(5000);
  const auto names_on = [&](const char* machine) {
    calls.machine = machine;
    Lines names;
    for (const Firing& firing : read_bytes(calls.file(), {all("syscall")}).firings) {
      names.push_back(firing.probe.function);
    }
    return names;
  };
  CHECK(names_on("x86_64") == Lines{"uname", "listns", "syscall_5000"});
  CHECK(names_on("aarch64") == Lines{"read", "listns", "syscall_5000"});
  CHECK(names_on("armv7l") == Lines{"dup2", "listns", "syscall_5000"});
  CHECK(names_on("vax") == Lines{"syscall_63", "syscall_470", "syscall_5000"});
}

TEST_CASE("perf.data: a script may name a call that only x86 has") {
  Calls calls;
  calls.machine = "aarch64";
  calls.enter(63);
  const ScriptRun run = run_script("syscall::socketcall:entry {}", calls.file());
  CHECK(run.messages == std::vector<std::string>{"`syscall::socketcall:entry` never fired"});
}

TEST_CASE("perf.data: a return without a number belongs to the call that was entered") {
  Calls calls;
  calls.enter(15);
  calls.leave(-1, 0);
  calls.enter(59);
  calls.leave(-1, 0);
  calls.enter(-1);
  calls.leave(-1, -38);
  calls.enter(59);
  calls.leave(59, 0);
  calls.leave(-1, 0);
  CHECK(fire(calls, {{"syscall", "", "", "return"}}) ==
        Lines{"2 :100/100 rt_sigreturn:return", "4 :100/100 execve:return",
              "6 :100/100 syscall_-1:return", "8 :100/100 execve:return",
              "9 :100/100 rt_sigreturn:return"});
}

TEST_CASE("perf.data: a large number is not taken for a negative one, or for a call's") {
  Calls calls;
  for (const Word number : {Word{1}, Word{0x4000'0001}, Word{-7}, Word{1}, Word{0x1'0000'0001}}) {
    calls.enter(number);
  }
  CHECK(fire(calls, {{"syscall", "", "", "entry"}}) ==
        Lines{"1 :100/100 write:entry", "2 :100/100 syscall_1073741825:entry",
              "3 :100/100 syscall_-7:entry", "4 :100/100 write:entry",
              "5 :100/100 syscall_unknown:entry"});
}

TEST_CASE("perf.data: on a 32-bit kernel, a high address is no error") {
  Recording recording;
  recording.machine = "i686";
  const auto exit =
      recording.add_tracepoint("raw_syscalls", "sys_exit", {"long id;8;4;1", "long ret;12;4;1"});
  recording.hit(exit, {.time = 1}, pack(192, 0xb700'0000));
  recording.hit(exit, {.time = 2}, pack(192, -12));
  CHECK(fire(recording, {all("syscall")}, {{"arg0"}, {"errno"}}) ==
        Lines{"1 :100/100 mmap2:return 3070230528 0", "2 :100/100 mmap2:return -1 12"});
  CHECK(std::ranges::count(offered(recording, "syscall"), "entry") == 0);
}

TEST_CASE("perf.data: a call's own tracepoint gives the same probe, and never a second firing") {
  Recording recording;
  const auto stat = recording.add_tracepoint(
      "syscalls", "sys_enter_newstat", {"int __syscall_nr;8;4;1", "const char * name;16;8;0"});
  recording.hit(stat, {.time = 1}, pack(4, -1, Word{77}));
  CHECK(fire(recording, {{"syscall", "", "stat", ""}}, {{"arg0"}}) ==
        Lines{"1 :100/100 stat:entry 77"});

  recording.hit(recording.add_sys_enter(), {.time = 2}, words({4, 77, 0, 0, 0, 0, 0}));
  CHECK(fire(recording, {all("syscall"), all("event")}) ==
        Lines{"1 :100/100 sys_enter_newstat", "2 :100/100 sys_enter", "2 :100/100 stat:entry"});
}

TEST_CASE("perf.data: the strings that a tracepoint copied are the process's memory") {
  Calls calls;
  const auto chdir = calls.add_tracepoint("syscalls", "sys_enter_chdir",
                                          {"int __syscall_nr;8;4;1", "const char * filename;16;8;0",
                                           "__data_loc char[] __filename_val;24;4;0"});
  const std::string long_name(63, 'x');
  calls.enter(80, 0x1000);
  calls.hit(chdir, {.time = 2}, words({80, 0x1000}) + pack((5 << 16) | 28) + padded("/usr"));
  calls.hit(chdir, {.time = 3},
            words({80, 0x2000}) + pack((67 << 16) | 28) + padded(long_name + "..."));
  const ReadTrace trace = read_bytes(calls.file(), {all("syscall")});
  REQUIRE(trace.firings.size() == 2);
  CHECK(trace.firings[0].memory.at(0x1000) == padded("/usr", 1));
  CHECK(trace.firings[1].memory.at(0x2000) == long_name);
}

TEST_CASE("perf.data: a recording that leaves out calls has a gap") {
  Calls calls;
  perf_event_attr& attr = calls.attr(calls.sys_enter);
  const auto codes = [&] {
    Lines all_codes;
    const ReadTrace trace = read_bytes(calls.pipe(), {all("syscall")});
    for (const Notice& notice : trace.report.notices()) {
      CHECK(notice.bearing == Bearing::gap);
      all_codes.push_back(notice.code);
    }
    return all_codes;
  };
  calls.follow(100);
  CHECK(codes() == Lines{});
  SUBCASE("-c") {
    attr.sample_period = 100;
    CHECK(codes() == Lines{"tracepoint-sampled"});
  }
  SUBCASE("-F") {
    attr.freq = 1;
    CHECK(codes() == Lines{"tracepoint-sampled"});
  }
  SUBCASE("--overwrite") {
    attr.write_backward = 1;
    CHECK(codes() == Lines{"overwritten"});
  }
  SUBCASE("--no-inherit") {
    attr.inherit = 0;
    CHECK(codes() == Lines{"not-inherited"});
  }
}

TEST_CASE("perf.data: a 32-bit process has its own numbers for calls, and so has its child") {
  Calls calls;
  calls.kernel_record(PERF_RECORD_MMAP, {.time = 1},
                      pack(100, 100) + words({0xf7f0'0000, 4096, 0}) + padded("[vdso]"));
  calls.fork({.time = 2}, 101, 101);
  for (const std::int32_t pid : {100, 101, 102}) {
    calls.hit(calls.sys_enter, {.time = 3, .pid = pid}, words({20, 0, 0, 0, 0, 0, 0}));
  }
  CHECK(fire(calls, {all("syscall")}) ==
        Lines{"3 :100/100 getpid:entry", "3 :101/101 getpid:entry", "3 :102/102 writev:entry"});
}

TEST_CASE("perf.data: a 32-bit process's calls may lie in the file before its mappings") {
  Calls calls;
  calls.hit(calls.sys_enter, {.time = 3}, words({4, 1, 2, 7, 0, 0, 0}));
  calls.hit(calls.sys_enter, {.time = 4}, words({1, 9, 0, 0, 0, 0, 0}));
  calls.kernel_record(PERF_RECORD_MMAP, {.time = 1, .cpu = 1},
                      pack(100, 100) + words({0xf7f0'0000, 4096, 0}) + padded("[vdso]"));
  CHECK(fire(calls, {{"syscall", "", "write", "entry"}}, {{"arg2"}}) ==
        Lines{"3 :100/100 write:entry 7"});
}

TEST_CASE("perf.data: execveat returns as itself, though the kernel says execve") {
  Calls calls;
  calls.hit(calls.sys_enter, {.time = 1}, words({322, 0, 0, 0, 0, 0, 0}));
  calls.hit(calls.sys_exit, {.time = 2}, words({59, 0}));
  CHECK(fire(calls, {all("syscall")}) ==
        Lines{"1 :100/100 execveat:entry", "2 :100/100 execveat:return"});
}

TEST_CASE("perf.data: the totals that --off-cpu adds at the end take the time before them") {
  Calls calls;
  calls.hit(calls.sys_enter, {.time = 5}, words({39, 0, 0, 0, 0, 0, 0}));
  calls.sample(calls.add_event("offcpu-time", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_BPF_OUTPUT),
               {.time = ~Time{0} << 32});
  CHECK(fire(calls, {all("event")}) == Lines{"5 :100/100 sys_enter", "5 :100/100 offcpu-time"});
}

}  // namespace
}  // namespace dtq::test
