// The ptrace back end, on a command.
#include <fmt/core.h>

#include <array>
#include <csignal>

#include "tests/support/live.h"

namespace dtq::test {
namespace {

std::string dtq_on(std::string_view command, std::string_view script) {
  return fmt::format("dtq -x backend=ptrace -q -n {} -c {}", shell_quoted(script),
                     shell_quoted(command));
}

constexpr std::string_view count_of_getppid =
    R"(syscall::getppid:entry { @ = count(); } END { printa("%@d\n", @); })";

// Under the filter, and where each call stops since there can be none.
constexpr std::array ways = {"", "./forbid seccomp "};

TEST_CASE("ptrace: the calls of four threads are counted exactly") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"io_threads", "forbid"});
  const std::string command = dtq_on("./io_threads 400 .", R"(
      syscall::lseek:entry, syscall::write:entry, syscall::read:entry
      /execname != "io_threads"/ { @[execname, probefunc] = count(); }
      syscall::openat:return /errno == ENOENT && tid != pid/ { @[execname, "ENOENT"] = count(); }
      END { printa("%s %s %@d\n", @); })");
  for (const std::string way : {"", "./forbid seccomp ", "./forbid perf_event_open "}) {
    CAPTURE(way);
    const Outcome outcome = stage.run_unprivileged(way + command);
    CHECK(outcome.out ==
          "io-opener ENOENT 200\nio-reader read 400\nio-writer lseek 800\n"
          "io-writer write 800\n\n");
    CHECK(outcome.err == "");
    CHECK(outcome.status == 0);
  }
}

TEST_CASE("ptrace: the first event is the command's execve") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"forbid"});
  const std::string command = dtq_on("/bin/true", R"(
      syscall::: /seen++ < 2/ { printf("%s:%s\n", probefunc, probename); })");
  for (const char* way : ways) {
    CHECK(stage.run_unprivileged(way + command).out == "execve:entry\nexecve:return\n\n");
  }
}

TEST_CASE("ptrace: a reader that falls behind loses nothing") {
  SKIP_IF(ptrace_obstacle());
  const Outcome outcome =
      Stage().run_unprivileged(dtq_on("dd if=/dev/zero of=/dev/null bs=1 count=12000 status=none",
                                      R"(syscall::write:entry { printf("%64d\n", ++calls); })") +
                               " | { sleep 0.5; wc -l; }");
  CHECK(outcome.out == "12001\n");
  CHECK(outcome.err == "");
}

TEST_CASE("ptrace: a call through the 32-bit ABI fires its probe") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"odd_lives", "forbid"});
  if (stage.run("./odd_lives narrow_call").status != 0) {
    SKIP_IF("the kernel has no 32-bit ABI");
  }
  for (const char* way : ways) {
    CHECK(stage.run_unprivileged(way + dtq_on("./odd_lives narrow_call", count_of_getppid)).out ==
          "1\n\n");
  }
}

TEST_CASE("ptrace: a program's own seccomp filter works, and hides no call") {
  SKIP_IF(ptrace_obstacle());
  const Outcome outcome = Stage({"own_filter"}).run_unprivileged(dtq_on("./own_filter", R"(
      syscall::getppid:return, syscall::getegid:return { printf("%s %d\n", probefunc, errno); })"));
  CHECK(outcome.out == "getppid 1\ngetegid 38\ngetppid 1\ngetegid 38\n\n");
  CHECK(outcome.err == "1 38\n1 38\n");
}

TEST_CASE("ptrace: any thread may call execve") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"odd_lives", "forbid"});
  const std::string command = dtq_on("./odd_lives exec_in_thread", R"(
      syscall::execve: { printf("%s %s %d\n", probename, execname, tid == pid); }
      proc:::exit { printf("exit %s\n", execname); })");
  for (const char* way : ways) {
    CHECK(stage.run_unprivileged(way + command).out ==
          "entry odd_lives 1\nreturn odd_lives 1\nentry odd_lives 0\nreturn true 1\nexit true\n\n");
  }
}

TEST_CASE("ptrace: a process outlives its first thread") {
  SKIP_IF(ptrace_obstacle());
  const Outcome outcome =
      Stage({"odd_lives"}).run_unprivileged(dtq_on("./odd_lives first_thread_ends_first", R"(
          syscall::getppid:entry, proc:::lwp-exit { printf("%s %d\n", probename, tid == pid); })"));
  CHECK(outcome.out == "lwp-exit 1\nentry 0\nlwp-exit 0\n\n");
}

TEST_CASE("ptrace: a vfork returns in the child and in the parent") {
  SKIP_IF(ptrace_obstacle());
  const Outcome outcome = Stage({"odd_lives"}).run_unprivileged(dtq_on("./odd_lives spawn", R"(
      proc:::create { printf("create\n"); }
      syscall::clone*:return /arg0 >= 0/ { printf("%d %d\n", pid == $target, arg0 > 0); })"));
  CHECK(outcome.out == "create\n0 0\n1 1\n\n");
  CHECK(outcome.err == "status 1\n");
}

TEST_CASE("ptrace: every child ends, even if its parent is killed while forking") {
  SKIP_IF(ptrace_obstacle());
  const Outcome outcome =
      Stage({"odd_lives"}).run_unprivileged(dtq_on("./odd_lives killed_while_forking", R"(
          proc:::lwp-start { lives[tid] = 1; living++; }
          proc:::lwp-exit /lives[tid]/ { lives[tid] = 0; living--; ended++; }
          END { printf("%d %d", living, ended >= 10); })"));
  CHECK(outcome.out == "0 1\n");
}

TEST_CASE("ptrace: job control works, and its signals are seen") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"odd_lives", "forbid"});
  const std::string command = dtq_on("./odd_lives stop_and_continue", R"(
      proc:::signal-send {
        printf("send %d %d\n", args[2], args[1]->pr_pid == pid);
      }
      proc:::signal-handle { printf("handle %d\n", arg0); })");
  for (const char* way : ways) {
    const Outcome outcome = stage.run_unprivileged(way + command);
    CHECK(outcome.out == "send 19 1\nhandle 19\nsend 18 0\nsend 15 0\n\n");
    CHECK(outcome.err.find("stopped by 19\ncontinued 1\nkilled by 15\n") != std::string::npos);
  }
}

TEST_CASE("ptrace: execname follows every way of renaming a thread") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"odd_lives"});
  const std::string_view script = R"(syscall::getppid:entry { printf("%s\n", execname); })";
  CHECK(stage.run_unprivileged(dtq_on("./odd_lives rename_threads", script)).out ==
        "by-another\nby-itself\n\n");
  for (const char* probe : {"syscall::exit_group:entry", "proc:::exit"}) {
    CHECK(stage
              .run_unprivileged(dtq_on("sh -c 'printf by-shell > /proc/self/comm'",
                                       fmt::format(R"({} {{ printf("%s", execname); }})", probe)))
              .out == "by-shell\n");
  }
}

TEST_CASE("ptrace: busy threads do not starve another") {
  SKIP_IF(ptrace_obstacle());
  const std::string script = fmt::format("syscall::getegid:entry {{ n++; }} {}", count_of_getppid);
  CHECK(Stage({"odd_lives"}).run_unprivileged(dtq_on("./odd_lives crowd", script)).out == "20\n\n");
}

TEST_CASE("ptrace: only a signal that would interrupt a call untraced is seen to") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"interrupted", "forbid"});
  struct Case {
    const char* arguments;
    const char* events;
    const char* result;
  };
  const std::string_view entries = R"(
      syscall::readv:entry, syscall::*poll:entry, syscall::epoll_*wait:entry,
      syscall::restart_syscall:entry { printf("entry "); })";
  const std::string both = std::string(entries) + R"(
      syscall::readv:return, syscall::*poll:return, syscall::epoll_*wait:return,
      syscall::restart_syscall:return { printf("%d ", arg0); })";
  for (const Case& each :
       {Case{"readv ignored", "entry 1 ", "1\n"}, Case{"poll ignored", "entry 1 ", "1\n"},
        Case{"epoll_wait ignored", "entry 1 ", "1\n"},
        Case{"readv restarting", "entry -1 entry 1 ", "1\n"},
        Case{"readv failing", "entry -1 ", "-4\n"}}) {
    CAPTURE(std::string(each.arguments));
    const Outcome outcome =
        stage.run_unprivileged(dtq_on(fmt::format("./interrupted {}", each.arguments), both));
    CHECK(outcome.out == std::string(each.events) + "\n");
    CHECK(outcome.err == each.result);
  }
  CHECK(stage.run_unprivileged(dtq_on("./interrupted readv ignored", entries)).out == "entry \n");
}

TEST_CASE("ptrace: memory is copied from untouched pages, across pages and through pointers") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"awkward_memory", "forbid"});
  stage.write("path", "untouched");
  const std::string command = dtq_on("./awkward_memory path", R"(
      syscall::faccessat:entry /arg2 == 1/ { self->path = arg1; }
      syscall::faccessat:return /self->path/ { printf("%s\n", copyinstr(self->path)); self->path = 0; }
      syscall::writev:entry { printf("%s\n", copyinstr(*(uintptr_t *)copyin(arg1 + 16, 8))); })");
  for (const std::string way : {"", "./forbid process_vm_readv "}) {
    const Outcome outcome = stage.run_unprivileged(way + command);
    CHECK(outcome.out == "untouched\nacross\nlast\nsecond\n\n");
    CHECK(outcome.err == "");
  }
}

TEST_CASE("ptrace: user stacks have names where perf events are forbidden") {
  SKIP_IF(ptrace_obstacle());
  const Outcome outcome =
      Stage({"nap_and_spin", "forbid"})
          .run_unprivileged("./forbid perf_event_open " +
                            dtq_on("./nap_and_spin", "syscall::*sleep:entry { ustack(); }"));
  CHECK(outcome.out.find("nanosleep+0x") != std::string::npos);
  CHECK(outcome.out.find("nap_and_spin`nap+0x") != std::string::npos);
  CHECK(outcome.out.find("nap_and_spin`main+0x") != std::string::npos);
}

TEST_CASE("ptrace: uid follows setuid") {
  SKIP_IF(root_obstacle());
  SKIP_IF(ptrace_obstacle());
  CHECK(run(dtq_on("setpriv --reuid=65534 true",
                   R"(syscall::execve:return /arg0 == 0/ { printf("%d\n", uid); })"))
            .out == "0\n65534\n\n");
}

TEST_CASE("ptrace: the children of system() are left alone") {
  SKIP_IF(ptrace_obstacle());
  const Outcome outcome = Stage().run_unprivileged(
      dtq_on("sleep 60", R"(proc:::exec-success { system("echo child"); exit(0); })") + " -w");
  CHECK(outcome.out == "child\n\n");
  CHECK(outcome.status == 0);
}

TEST_CASE("ptrace: a command does not outlive dtq") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage;
  for (const int signal : {SIGTERM, SIGKILL}) {
    // Waiting ends only when every process that holds the output open has gone.
    Process dtq(
        stage.unprivileged("exec " + dtq_on("sh -c 'trap \"\" TERM; sleep 600 & echo ready; wait'",
                                            "proc:::exit {}")));
    dtq.wait_for_output("ready");
    dtq.signal(signal);
    CHECK(dtq.wait().status == (signal == SIGKILL ? 128 + SIGKILL : 0));
  }
}

TEST_CASE("ptrace: a container that forbids it is named") {
  SKIP_IF(ptrace_obstacle());
  // LeakSanitizer needs ptrace too.
  const Outcome outcome = Stage({"forbid"})
                              .run_unprivileged("ASAN_OPTIONS=detect_leaks=0 ./forbid ptrace " +
                                                dtq_on("echo ran", count_of_getppid));
  CHECK(outcome.out == "");
  CHECK(outcome.err.find("--cap-add SYS_PTRACE") != std::string::npos);
  CHECK(outcome.status == 1);
}

}  // namespace
}  // namespace dtq::test
