// What both back ends must answer alike.
#include <fmt/core.h>

#include <csignal>

#include "tests/support/back_ends.h"

namespace dtq::test {
namespace {

void check_answer(const Stage& stage, std::string_view program, std::string_view script,
                  std::string_view answer) {
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(script, program);
    CHECK(outcome.out == answer);
    const bool has_notice =
        back_end.is_unprivileged() && script.find("signal-send") != std::string_view::npos;
    CHECK(outcome.err == (has_notice ? "dtq: with ptrace, signal-send does not fire for the "
                                       "kernel's own signals, such as SIGCHLD\n"
                                     : ""));
    CHECK(outcome.status == 0);
  });
}

TEST_CASE("live: calls are counted exactly, with their results") {
  check_answer(Stage({"io_threads"}), "./io_threads 2000 .", R"(
      syscall::read:return, syscall::write:return, syscall::lseek:return, syscall::openat:return
      /strstr(execname, "io-") != NULL/ { @[execname, probefunc, errno] = count(); }
      END { printa("%s %s %d %@d\n", @); })",
               "io-opener openat 2 1000\nio-reader read 0 2000\nio-writer lseek 0 4000\nio-writer "
               "write 0 4000\n");
}

TEST_CASE("live: BEGIN comes first, then the command's execve") {
  check_answer(Stage(), "echo 'a  b'", R"(
      BEGIN { printf("begin\n"); }
      syscall::: /!seen/ { seen = 1; first = strjoin(execname, strjoin(" ", probefunc)); }
      proc:::exit { is_target = pid == $target && ppid == $pid; }
      END { printf("%s %d\n", first, is_target); })",
               "begin\na  b\necho execve 1\n");
}

TEST_CASE("live: the life of processes") {
  const Stage stage({"odd_lives"});
  stage.write("script",
              "./missing 2>/dev/null; trap : USR1; kill -USR1 $$; exec ./odd_lives exec_in_thread");
  check_answer(
      stage, "/bin/sh script", R"(
      proc:::exec { printf("exec %s\n", args[0]); }
      proc:::exec-failure { printf("failure %d\n", args[0]); }
      proc:::exec-success { printf("success %s %d\n", execname, tid == $target); }
      proc:::create { printf("create %d\n", args[0]->pr_ppid == pid); }
      proc:::exit { printf("exit %s %d\n", execname, args[0]); }
      proc:::signal-send /args[2] == SIGUSR1/ { printf("send %d\n", args[1]->pr_pid == pid); }
      proc:::signal-handle /args[0] == SIGUSR1/ { printf("handle\n"); })",
      "exec /bin/sh\nsuccess sh 1\ncreate 1\nexec ./missing\nfailure 2\nexit sh 1\nsend 1\nhandle\n"
      "exec ./odd_lives\nsuccess odd_lives 1\nexec /bin/true\nsuccess true 1\nexit true 1\n");
}

TEST_CASE("live: a call through the 32-bit ABI has its own name") {
  SKIP_IF(obstacle_unless(program_path("odd_lives") + " narrow_call"));
  check_answer(
      Stage({"odd_lives"}), "./odd_lives narrow_call",
      R"(syscall::getppid:, syscall::semget: { printf("%s %s\n", probefunc, probename); })",
      "getppid entry\ngetppid return\n");
}

TEST_CASE("live: a call that the kernel renumbers returns under the name of its entry") {
  const std::string_view script = R"(
      syscall::execve*:, syscall::*sigreturn:, syscall::*hmod: { printf("%s ", probefunc); })";
  SUBCASE("execveat") {
    check_answer(Stage({"odd_lives"}), "./odd_lives exec_at", script,
                 "execve execve execveat execveat ");
  }
  SUBCASE("a 32-bit sigreturn") {
    SKIP_IF(obstacle_unless(program_path("narrow_signal")));
    check_answer(Stage({"narrow_signal"}), "./narrow_signal", script,
                 "execve execve sigreturn sigreturn ");
  }
}

TEST_CASE("live: a call that seccomp refuses has an entry and a return") {
  for_each_back_end(Stage({"own_filter"}), [](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(
        R"(syscall::getppid: /pid == $target/ { printf("%s %d\n", probename, errno); })",
        "./own_filter");
    CHECK(outcome.out == "entry 0\nreturn 1\n");
  });
}

TEST_CASE("live: seccomp's strict mode works as it does untraced") {
  for_each_back_end(Stage({"odd_lives"}), [](const BackEnd& back_end) {
    CHECK(back_end.trace("syscall::close:entry { }", "./odd_lives strict").err ==
          "strict\nkilled by 9\n");
  });
}

TEST_CASE("live: an int argument keeps its sign") {
  check_answer(Stage(), "true", R"(
      syscall::openat:entry /!seen++/ { printf("%d %d", arg0, arg0 == AT_FDCWD); })",
               "-100 1");
}

TEST_CASE("live: what lies past the end of an argv has no bearing on a process's arguments") {
  check_answer(Stage({"awkward_memory"}), "./awkward_memory",
               R"(syscall::exit_group:entry { printf("%s", curpsinfo->pr_psargs); })",
               "./awkward_memory a b");
}

TEST_CASE("live: memory is as it was at the event, wherever it lies") {
  const Stage stage({"awkward_memory"});
  stage.write("path", "untouched");
  check_answer(stage, "./awkward_memory path", R"(
      struct piece { char *base; size_t size; };
      syscall::faccessat:entry /arg2 == 1/ { self->path = arg1; printf("%s", copyinstr(arg1)); }
      syscall::faccessat:return /self->path/ { printf(" %s\n", copyinstr(self->path)); self->path = 0; }
      syscall::writev:entry { this->vector = arg1; }
      syscall::writev:entry {
        this->pieces = (struct piece *)copyin(this->vector, 2 * sizeof(struct piece));
        printf("%s\n", copyinstr((uintptr_t)this->pieces[1].base + 1, this->pieces[0].size - 3));
      })",
               "untouched untouched\nacross across\nlast last\neco\n");
}

TEST_CASE("live: a buffer is read at return, as long as the result says") {
  const Stage stage;
  stage.write("data", std::string(5000, 'x') + "end");
  for_each_back_end(stage, [](const BackEnd& back_end) {
    const std::string_view script = R"(
        syscall::read:entry /arg0 == 0/ { self->buffer = arg1; }
        syscall::read:return /self->buffer && arg0 > 0/ {
          printf("%d %c\n", arg0, ((char *)copyin(self->buffer, arg0))[5002]);
        })";
    const std::string flags = "-c 'dd bs=8k of=/dev/null status=none' < data";
    CHECK(run(back_end.command(script, "-x copysize=8k " + flags)).out == "5003 d\n\n");
    const Outcome cut = run(back_end.command(script, flags));
    CHECK(cut.out == "\n");
    CHECK(cut.err.find("only the first 4096 bytes") != std::string::npos);
  });
}

TEST_CASE("live: execve's arguments can be read, and what lies past them cannot") {
  for_each_back_end(Stage(), [](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(R"(
        inline string word[int n] = copyinstr(*(uintptr_t *)copyin(arg1 + 8 * n, 8));
        syscall::execve:entry { ++execs; }
        syscall::execve:entry /execs == 2/ { printf("%s %s %d\n", word[0], word[1], *(long *)copyin(arg1 + 16, 8)); }
        syscall::execve:entry /execs == 2/ { printf("%s\n", word[3]); }
        syscall::execve:entry /execs == 2/ { printf("%x\n", *(long *)copyin(arg1 + 24, 8)); })",
                                           "env /bin/true word");
    CHECK(outcome.out == "/bin/true word 0\n");
    CHECK(outcome.err.find("this event came with no bytes from there") != std::string::npos);
  });
}

TEST_CASE("live: a user stack is whole without frame pointers, and named after the exit") {
  check_answer(Stage({"nap_and_spin"}), "./nap_and_spin", R"(
      syscall::*nanosleep:entry { @[ufunc(ucaller), ustackdepth >= 6] = count(); }
      END { printa("%A %d %@d\n", @); })",
               "libc.so.6`nanosleep 1 3\n");
}

TEST_CASE("live: a sleep is off the CPU, and between its call's entry and return") {
  SKIP_IF(perf_obstacle());
  check_answer(Stage({"nap_and_spin"}), "./nap_and_spin", R"(
      syscall::*nanosleep:entry { self->start = timestamp; self->cpu_start = vtimestamp; self->off = 0; }
      sched:::off-cpu /self->start/ { self->left = timestamp; }
      sched:::on-cpu /self->start/ { self->off += timestamp - self->left; }
      syscall::*nanosleep:return {
        this->on = vtimestamp - self->cpu_start;
        printf("%d %d\n", self->off > 5000000, this->on + self->off == timestamp - self->start);
        self->start = 0;
      })",
               "1 1\n1 1\n1 1\n");
}

TEST_CASE("live: samples fall where the time goes") {
  SKIP_IF(perf_obstacle());
  for_each_back_end(Stage({"crunch"}), [](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(R"(
        profile-997 /arg1/ { @[ufunc(arg1)] = count(); }
        END { trunc(@, 1); printa("%A\n", @); })",
                                           "./crunch 50");
    CHECK(outcome.out == "crunch`mix\n");
    CHECK((outcome.err.find("kernel") != std::string::npos) == back_end.is_unprivileged());
  });
}

TEST_CASE("live: ticks fire while nothing happens, and exit() ends the command") {
  check_answer(Stage(), "sleep 1000", R"(
      BEGIN { start = timestamp; }
      tick-20ms { printf("%d\n", timestamp - start); }
      tick-50ms { exit(0); })",
               "20000000\n40000000\n");
}

TEST_CASE("live: Ctrl-C and SIGTERM run END") {
  for_each_back_end(Stage(), [](const BackEnd& back_end) {
    for (const int signal : {SIGINT, SIGTERM}) {
      Process dtq(
          back_end.command(R"(proc:::exec-success { @[execname] = count(); printf("running\n"); }
                                      END { printa("%s %@d\n", @); })",
                           "-c 'sleep 1000'"));
      dtq.wait_for_output("running\n");
      dtq.signal(signal);
      // The command holds the pipes too, so this also waits for its end.
      const Outcome outcome = dtq.wait();
      CHECK(outcome.out == "running\nsleep 1\n\n");
      CHECK(outcome.status == 0);
    }
  });
}

TEST_CASE("live: the run lasts as long as any descendant, and tells of a failed command") {
  for_each_back_end(Stage(), [](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(
        R"(proc:::exit /execname == "sleep"/ { printf("late\n"); })", "sh -c 'sleep 0.1 & exit 3'");
    CHECK(outcome.out == "late\n");
    CHECK(outcome.err == "dtq: the command exited with status 3\n");
    CHECK(outcome.status == 0);
  });
}

TEST_CASE("live: a call that programs no longer make gets a hint") {
  for_each_back_end(Stage(), [](const BackEnd& back_end) {
    CHECK(back_end.trace("syscall::open:entry, syscall::close:entry { }", "true").err ==
          "dtq: `syscall::open:entry` never fired; programs may call `openat` or `openat2` "
          "instead\n");
  });
}

TEST_CASE("live: a target that cannot be had is an error") {
  const Stage stage;
  stage.write("plain", "text");
  REQUIRE(stage.run("cp plain unmarked && chmod a+rx unmarked").status == 0);
  for_each_back_end(stage, [](const BackEnd& back_end) {
    for (const auto& [flags, cause] : {std::pair{"-c no-such-program", "there is no such program"},
                                       {"-c ./plain", "it is not an executable file"},
                                       {"-c ./unmarked", "has no `#!` line"},
                                       {"-c \"echo 'a\"", "lacks a closing '"},
                                       {"-c 'echo a | cat'", "-c runs no shell"},
                                       {"-p 8388608", "8388608"}}) {
      const Outcome outcome = run(back_end.command("syscall::write:entry { }", flags));
      CAPTURE(outcome.err);
      CHECK(outcome.err.find(cause) != std::string::npos);
      CHECK(outcome.status == 1);
    }
  });
}

TEST_CASE("live: what needs privileges says so") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage;
  for (const char* arguments :
       {"-n 'io:::start' -c true", "-n 'sched:::wakeup' -c true",
        "-n 'pid$target::main:entry' -c true", "-n 'sdt:::sched_switch' -c true",
        "-n 'syscall:::entry { @[stack()] = count(); }' -c true",
        "-n 'syscall:::entry /0/ { } syscall::getppid:entry /pid == 0/ { }'",
        "-x backend=bpf -n 'syscall:::entry' -c true"}) {
    const Outcome outcome = stage.run_unprivileged(fmt::format("dtq -q {}", arguments));
    CAPTURE(outcome.err);
    CHECK(outcome.err.find("need") != std::string::npos);
    CHECK(outcome.err.find("CAP_BPF") != std::string::npos);
    CHECK(outcome.status == 1);
  }
}

TEST_CASE("live: an address that cannot be known in time is refused") {
  const Outcome outcome =
      Stage().run("dtq -e -n 'syscall::read:entry { trace(copyinstr(arg1 + arg2)); }' -c true");
  CHECK(outcome.err.find("cannot tell, while the event happens, which address") !=
        std::string::npos);
  CHECK(outcome.status == 1);
}

}  // namespace
}  // namespace dtq::test
