// The ptrace back end with perf events: switches and samples.
#include <fmt/core.h>

#include "tests/support/live.h"

namespace dtq::test {
namespace {

Outcome trace_nap_and_spin(std::string_view script, std::string_view prefix = "",
                           std::string_view flags = "") {
  return Stage({"nap_and_spin", "forbid"})
      .run_unprivileged(fmt::format("{} dtq -x backend=ptrace -q {} -n {} -c ./nap_and_spin",
                                    prefix, flags, shell_quoted(script)));
}

TEST_CASE("ptrace: its own stops are no sleeps, and a call holds its true switches") {
  SKIP_IF(ptrace_obstacle());
  SKIP_IF(perf_obstacle());
  const Outcome outcome = trace_nap_and_spin(R"(
      syscall::getppid:entry { self->counts = 1; }
      syscall:::entry { self->call = probefunc; self->entered = timestamp; }
      sched:::sleep /self->counts/ { printf("sleep in %s\n", self->call); }
      sched:::off-cpu { self->is_off = 1; }
      sched:::on-cpu { self->is_off = 0; }
      syscall::: /self->is_off/ { printf("a call while off the CPU\n"); }
      syscall::clock_nanosleep:return {
        printf("%d\n", timestamp - self->entered >= 10000000);
        self->counts = ++naps < 3;
      }
      syscall:::return { self->call = "none"; })");
  CHECK(
      outcome.out ==
      "sleep in clock_nanosleep\n1\nsleep in clock_nanosleep\n1\nsleep in clock_nanosleep\n1\n\n");
  CHECK(outcome.err == "");
}

TEST_CASE("ptrace: each thread's switches alternate, from its birth to its end") {
  SKIP_IF(ptrace_obstacle());
  SKIP_IF(perf_obstacle());
  const Outcome outcome =
      Stage({"io_threads"})
          .run_unprivileged("dtq -x backend=ptrace -q -c './io_threads 500 .' -n " +
                            shell_quoted(R"(
          int wrong, all, calls, running[pid_t];
          sched:::on-cpu /tid != pid/ { wrong += running[tid]; running[tid] = 1; all++; }
          sched:::off-cpu /tid != pid/ { wrong += !running[tid]; running[tid] = 0; all--; }
          syscall::lseek: { wrong += !running[tid]; calls++; }
          END { printf("%d %d %d\n", wrong, all, calls); })"));
  CHECK(outcome.out == "0 0 2000\n\n");
  CHECK(outcome.err == "");
}

TEST_CASE("ptrace: a sleep has the user stack of its call") {
  SKIP_IF(ptrace_obstacle());
  SKIP_IF(perf_obstacle());
  const Outcome outcome = trace_nap_and_spin("sched:::sleep { @[ustack()] = count(); }");
  CHECK(outcome.out.find("nap_and_spin`nap+0x") != std::string::npos);
  CHECK(outcome.out.find("nap_and_spin`main+0x") != std::string::npos);
}

TEST_CASE("ptrace: samples have user stacks") {
  SKIP_IF(ptrace_obstacle());
  SKIP_IF(perf_obstacle());
  const Outcome outcome = trace_nap_and_spin("profile-997 { @[ustack(2)] = count(); }");
  CHECK(outcome.out.find("nap_and_spin`spin+0x") != std::string::npos);
  CHECK(outcome.out.find("nap_and_spin`main+0x") != std::string::npos);
  CHECK(outcome.err.find("lost") == std::string::npos);
}

TEST_CASE("ptrace: samples that find the buffer full are counted") {
  SKIP_IF(ptrace_obstacle());
  SKIP_IF(perf_obstacle());
  // The reader is held up until the command has ended, so no later record tells of the loss.
  const Outcome outcome = trace_nap_and_spin(R"(
      proc:::exec-success { system("while [ -e /proc/%d/exe ]; do sleep 0.02; done", pid); }
      profile-4999 { @[ustack()] = count(); })",
                                             "", "-w -b 4k");
  CHECK(outcome.err.find("a buffer was full; raise -b") != std::string::npos);
}

TEST_CASE("ptrace: the buffers shrink to fit the limit on locked memory") {
  SKIP_IF(ptrace_obstacle());
  SKIP_IF(perf_obstacle());
  const Outcome outcome =
      trace_nap_and_spin("profile-97 { @[ustack(1)] = count(); }", "ulimit -l 1024;", "-b 1g");
  CHECK(outcome.out.find("nap_and_spin`spin+0x") != std::string::npos);
}

TEST_CASE("ptrace: a program that cannot be sampled is reported") {
  SKIP_IF(ptrace_obstacle());
  SKIP_IF(perf_obstacle());
  const Stage stage;
  stage.run_unprivileged("cp /bin/true readable; cp readable unreadable; chmod 111 unreadable");
  for (const std::string_view name : {"readable", "unreadable"}) {
    const Outcome outcome = stage.run_unprivileged(
        fmt::format("dtq -x backend=ptrace -n 'profile-97 {{}}' -c 'env ./{}'", name));
    CHECK((outcome.err.find("takes perf events away") != std::string::npos) ==
          (name == "unreadable"));
  }
}

TEST_CASE("ptrace: a probe that needs perf events says so where they are forbidden") {
  SKIP_IF(ptrace_obstacle());
  for (const char* script : {"profile-997 {}", "sched:::on-cpu {}"}) {
    const Outcome outcome = trace_nap_and_spin(script, "./forbid perf_event_open");
    CAPTURE(outcome.err);
    CHECK(outcome.err.find("perf_event") != std::string::npos);
    CHECK(outcome.status == 1);
  }
}

}  // namespace
}  // namespace dtq::test
