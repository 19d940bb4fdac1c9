#include "read_log.h"

namespace dtq::test {
namespace {

TEST_CASE("strace: execname follows execve, prctl and fork") {
  const ReadTrace trace = read_log(R"(
10 execve("/bin/a-name-of-more-than-15-bytes", ["x"], 0x1 /* 0 vars */) = 0
10 execve("/no/such", ["x"], 0x1 /* 0 vars */) = -1 ENOENT (No such file or directory)
10 fork() = 11
10 prctl(PR_SET_NAME, "parent") = 0
11 close(3) = 0
)");
  CHECK(show(trace, "{pid} {name} {probe}") ==
        Lines{"10 <unknown> execve:entry", "10 a-name-of-more- execve:return",
              "10 a-name-of-more- execve:entry", "10 a-name-of-more- execve:return",
              "10 a-name-of-more- fork:entry", "10 a-name-of-more- fork:return",
              "10 a-name-of-more- prctl:entry", "10 parent prctl:return",
              "11 a-name-of-more- close:entry", "11 a-name-of-more- close:return"});
  CHECK(trace.info.target_pid == 10);
  CHECK(trace.report.notices().empty());
}

TEST_CASE("strace: -Y names every thread") {
  const ReadTrace trace = read_log(R"(
10<one> sync() = 0
11<a\76b> sync() = 0
10<two> sync() = 0
)",
                                   entries);
  CHECK(show(trace, "{name}") == Lines{"one", "a>b", "two"});
  CHECK(notices_with(trace, "execname").empty());
}

TEST_CASE("strace: children that run before their creation returns get the right parents") {
  const ReadTrace trace = read_log(R"(
10 execve("/bin/make", [], 0x1) = 0
10 clone(child_stack=NULL, flags=SIGCHLD) = 20
20 execve("/bin/cc", [], 0x1) = 0
10 vfork( <unfinished ...>
20 clone3({flags=CLONE_VM|CLONE_FUTURE|CLONE_THREAD, exit_signal=0} <unfinished ...>
21 sync() = 0
30 sync() = 0
20 <... clone3 resumed> => {parent_tid=[21]}, 88) = 21
10 <... vfork resumed>) = 30
21 clone(child_stack=NULL, flags=0x11) = 2 /* 40 in strace's PID NS */
40 sync() = 0
)",
                                   {"syscall", "", "sync", "entry"});
  CHECK(show(trace, "{ppid} {pid} {tid} {name}") ==
        Lines{"10 20 21 cc", "10 30 30 make", "20 40 40 cc"});
}

TEST_CASE("strace: the proc provider") {
  const ReadTrace trace = read_log(R"(
10 execve("/bin/sh", [], 0x1) = 0
10 vfork( <unfinished ...>
11 execve("/bin/no", [], 0x1) = -1 ENOENT (No such file or directory)
10 <... vfork resumed>) = 11
10 clone(child_stack=0x1, flags=CLONE_THREAD) = 12
12 kill(11, SIGABRT) = 0
12 kill(11, 0) = 0
11 --- SIGABRT {si_signo=SIGABRT, si_code=SI_USER, si_pid=10, si_uid=0} ---
11 +++ killed by SIGABRT (core dumped) +++
10 --- SIGCHLD (Child exited) @ 0 (0) ---
10 --- stopped by SIGSTOP ---
10 exit_group(0) = ?
12 +++ exited with 0 +++
10 +++ exited with 0 +++
)",
                                   lives);
  CHECK(show(trace, "{tid} {probe} {arg0}") ==
        Lines{"10 exec *", "10 exec-success 0", "10 create ?", "10 lwp-create ?", "11 start 0",
              "11 lwp-start 0", "11 exec *", "11 exec-failure 2", "10 lwp-create ?",
              "12 lwp-start 0", "12 signal-send ?", "11 signal-handle 6", "11 lwp-exit 0",
              "11 exit 3", "10 signal-handle 17", "12 lwp-exit 0", "10 lwp-exit 0", "10 exit 1"});
  CHECK(trace.firings.at(2).integers.at("args[0]->pr_pid") == 11);
  CHECK(trace.firings.at(8).integers.at("args[0]->pr_lwpid") == 12);
  CHECK(trace.firings.at(10).integers.at("args[1]->pr_pid") == 11);
  CHECK(trace.firings.at(10).integers.at("arg2") == 6);
  CHECK(trace.retired_slots.size() == 3);
}

TEST_CASE("strace: a thread that calls execve takes over its process's id") {
  const std::string before = R"(
10 clone(child_stack=0x1, flags=CLONE_THREAD) = 11
10 pause( <unfinished ...>
11 execve("/bin/next", [], 0x1 <pid changed to 10 ...>
)";
  for (const char* remark : {"10 +++ superseded by execve in pid 11 +++\n", ""}) {
    const ReadTrace trace =
        read_log(before + remark + "10 <... execve resumed>) = 0\n", {"syscall", "", "execve", ""});
    REQUIRE(show(trace, "{pid} {tid} {name}") == Lines{"10 11 <unknown>", "10 10 next"});
    CHECK(trace.firings[0].thread.slot == trace.firings[1].thread.slot);
    CHECK(losses(trace).empty());
  }
}

TEST_CASE("strace: an id that is used again is a new thread, even if the exit is not logged") {
  const ReadTrace trace = read_log(R"(
10 execve("/bin/sh", [], 0x1) = 0
10 fork() = 11
11 execve("/bin/old", [], 0x1) = 0
11 exit_group(0) = ?
10 fork() = 11
11 sync() = 0
)",
                                   {"", "", "", "*t"});
  CHECK(trace.retired_slots.size() == 1);
  CHECK(show(trace, "{tid} {name} {probe}").back() == "11 sh lwp-start");
  CHECK(notices_with(trace, "-qq").size() == 1);
}

TEST_CASE("strace: a line without [pid] is that of the only thread") {
  const ReadTrace trace = read_log(R"(
close(1) = 0
clone(child_stack=NULL, flags=SIGCHLDstrace: Process 21 attached
, child_tidptr=0x10) = 21
[pid    21] close(2) = 0
[pid    20] close(3 <unfinished ...>
[pid    21] +++ exited with 0 +++
<... close resumed>) = 0
fork() = 22
close(4) = 0
/usr/bin/strace: Process 22 attached
[pid    20] +++ exited with 0 +++
close(5) = 0
)",
                                   {"syscall", "", "close", "entry"});
  CHECK(show(trace, "{pid} {arg0}") == Lines{"20 1", "21 2", "20 3", "20 4", "22 5"});
  CHECK(trace.info.target_pid == 20);
  CHECK(losses(trace).empty());
  CHECK(notices_with(trace, "own output").empty());
}

TEST_CASE("strace: the wording of version 4.5") {
  const ReadTrace trace = read_log(R"(
clone(Process 21 attached (waiting for parent)
Process 21 resumed (parent 20 ready)
child_stack=0, flags=CLONE_CHILD_SETTID|SIGCHLD, child_tidptr=0x10) = 21
[pid    20] wait4(-1, Process 20 suspended
 <unfinished ...>
[pid    21] exit_group(0)               = ?
Process 20 resumed
Process 21 detached
<... wait4 resumed> [{WIFEXITED(s) && WEXITSTATUS(s) == 0}], WNOHANG, NULL) = 21
)");
  CHECK(show(trace, "{pid} {probe} {arg2}") == Lines{"20 clone:entry ?", "20 clone:return 0",
                                                     "20 wait4:entry 1", "21 exit_group:entry 0",
                                                     "20 wait4:return 0"});
  CHECK(losses(trace).empty());
  CHECK(trace.info.target_pid == 20);
}

TEST_CASE("strace: where the first process's id comes from") {
  const auto first_pid = [](std::string_view text, std::string_view file_name = "log") {
    const ReadTrace trace = read_log(text, entries, file_name);
    CHECK(trace.info.target_pid == trace.firings.at(0).thread.pid);
    CHECK(notices_with(trace, "are 0").size() == (trace.info.target_pid == 0 ? 1 : 0));
    return trace.firings.at(0).thread.pid;
  };
  CHECK(first_pid("sync() = 0\nset_tid_address(0x10) = 77\n") == 77);
  CHECK(first_pid("Process 78 attached - interrupt to quit\nsync() = 0\n") == 78);
  CHECK(first_pid("vfork( <unfinished ...>\n[pid 81] sync() = 0\n"
                  "[pid 80] <... vfork resumed>) = 81\n") == 80);
  CHECK(first_pid("sync() = 0\n", "run.4711") == 4711);
  CHECK(first_pid("getpid() = 79\n", "run.4711") == 79);
  CHECK(first_pid("sync() = 0\n", "run.1") == 0);
  CHECK(first_pid("sync() = 0\n", "run.20240101") == 0);
  // With -q and a filter, this prefix may as well be a child's.
  CHECK(first_pid("sync() = 0\n[pid 81] sync() = 0\n") == 0);
}

TEST_CASE("strace: threads of unknown origin are guessed at, and the guess is told") {
  const ReadTrace filtered = read_log("10 sync() = 0\n11 sync() = 0\n", entries);
  CHECK(show(filtered, "{ppid} {pid} {tid} {name}") ==
        Lines{"? 10 10 <unknown>", "? 11 11 <unknown>"});
  CHECK(notices_with(filtered, "thread 11").size() == 1);
  CHECK(notices_with(filtered, "execname").size() == 1);

  const ReadTrace attached = read_log(R"(
strace: Process 10 attached with 2 threads
[pid    11] sync() = 0
[pid    10] pause(strace: Process 10 detached
 <detached ...>
strace: Process 11 detached
)");
  CHECK(show(attached, "{pid} {tid} {probe}") ==
        Lines{"10 11 sync:entry", "10 11 sync:return", "10 10 pause:entry"});
  CHECK(attached.info.target_pid == 10);
  CHECK(losses(attached).empty());
}

}  // namespace
}  // namespace dtq::test
