// The ptrace back end, on a process that is already running.
#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "runtime/trace/live/perf/process_tree.h"
#include "tests/support/live.h"

namespace dtq::test {
namespace {

using namespace std::chrono_literals;

std::string dtq_on(std::int32_t pid, std::string_view script) {
  const std::string whole = fmt::format(R"(BEGIN {{ printf("attached\n"); }} {})", script);
  return fmt::format("exec dtq -x backend=ptrace -q -n {} -p {}", shell_quoted(whole), pid);
}

constexpr std::string_view count_of_getppid =
    R"(syscall::getppid:entry { @ = count(); } END { printa("%@d\n", @); })";

// Whether the thread gets into the state, a letter of ps(1), within half a minute.
bool reaches_state(std::int32_t tid, char state) {
  for (auto waited = 0ms; waited < 30s; waited += 2ms) {
    if (live::TaskStatus(tid).text("State").starts_with(state)) {
      return true;
    }
    std::this_thread::sleep_for(2ms);
  }
  return false;
}

// See tests/programs/standby.c.
struct Standby {
  Standby() {
    process.wait_for_output("\n");
    pid = std::stoi(read_file(stage.path() / "pid"));
    wait_until_asleep();
  }

  void wait_until_asleep() const {
    for (const TaskId& task : live::list_process_tree(pid)) {
      REQUIRE(reaches_state(task.tid, 'S'));
    }
  }

  void check_that_it_runs_to_its_end() {
    process.write("\n");
    const Outcome outcome = process.wait();
    CHECK(outcome.out == fmt::format("{}\ndone\n", pid));
    CHECK(outcome.status == 0);
  }

  Outcome trace(std::string_view script) {
    Process dtq(stage.unprivileged(dtq_on(pid, script)));
    dtq.wait_for_output("attached\n");
    check_that_it_runs_to_its_end();
    return dtq.wait();
  }

  Stage stage{"standby"};
  Process process{stage.unprivileged("echo $$ > pid; exec ./standby")};
  std::int32_t pid = 0;
};

TEST_CASE("ptrace: -p follows threads and descendants, old and new") {
  SKIP_IF(attach_obstacle());
  const Outcome outcome = Standby().trace(count_of_getppid);
  CHECK(outcome.out == "attached\n500\n\n");
  CHECK(outcome.err == "");
}

TEST_CASE("ptrace: a call that is in progress at -p returns once, and is not entered") {
  SKIP_IF(attach_obstacle());
  CHECK(Standby()
            .trace(R"(syscall::read:, syscall::epoll_pwait:, syscall::restart_syscall: {
                        @[probefunc, probename, arg0] = count();
                      }
                      END { printa("%s %s %d %@d\n", @); })")
            .out == "attached\nread return 1 1\nepoll_pwait return 1 2\n\n");
}

TEST_CASE("ptrace: a process whose first thread has ended has its names and arguments") {
  SKIP_IF(attach_obstacle());
  const Stage stage{"odd_lives"};
  Process process(stage.unprivileged("echo $$ > pid; exec ./odd_lives wait_without_first_thread"));
  process.wait_for_output("waiting\n");
  const std::int32_t pid = std::stoi(read_file(stage.path() / "pid"));
  REQUIRE(reaches_state(pid, 'Z'));

  Process dtq(stage.unprivileged(dtq_on(pid, R"(syscall::getppid:entry {
    printf("%s, %s, %s", curpsinfo->pr_psargs, cwd, ufunc(ucaller));
    exit(0);
  })")));
  dtq.wait_for_output("attached\n");
  process.write("\n");
  CHECK(dtq.wait().out ==
        fmt::format("attached\n./odd_lives wait_without_first_thread, {}, odd_lives`await_input\n",
                    std::filesystem::canonical(stage.path()).native()));
}

TEST_CASE("ptrace: -p samples threads and descendants, old and new") {
  SKIP_IF(attach_obstacle());
  SKIP_IF(perf_obstacle());
  CHECK(Standby()
            .trace(R"(profile-4999 /!self->seen/ { self->seen = 1; @ = count(); }
                      END { printa("%@d\n", @); })")
            .out == "attached\n5\n\n");
}

TEST_CASE("ptrace: the target of -p runs on, however dtq ends") {
  SKIP_IF(attach_obstacle());
  for (const int signal : {SIGINT, SIGKILL}) {
    Standby target;
    Process dtq(target.stage.unprivileged(dtq_on(target.pid, count_of_getppid)));
    dtq.wait_for_output("attached\n");
    target.wait_until_asleep();
    dtq.signal(signal);
    dtq.wait();
    CHECK(live::TaskStatus(target.pid).number("TracerPid") == 0);
    target.check_that_it_runs_to_its_end();
  }
}

TEST_CASE("ptrace: a stopped target of -p stays stopped") {
  SKIP_IF(attach_obstacle());
  const Stage stage;
  Process target(stage.unprivileged("echo $$ > pid; echo ready; kill -STOP $$; echo continued"));
  target.wait_for_output("ready\n");
  const std::int32_t pid = std::stoi(read_file(stage.path() / "pid"));
  REQUIRE(reaches_state(pid, 'T'));
  for (const int signal : {SIGINT, SIGKILL}) {
    Process dtq(stage.unprivileged(dtq_on(pid, "syscall::: { printf(\"a call\\n\"); }")));
    dtq.wait_for_output("attached\n");
    dtq.signal(signal);
    CHECK(dtq.wait().out.find("a call") == std::string::npos);
    CHECK(reaches_state(pid, 'T'));
  }
  target.signal(SIGCONT);
  CHECK(target.wait().out == "ready\ncontinued\n");
}

TEST_CASE("ptrace: -p says why it cannot attach") {
  SKIP_IF(attach_obstacle());
  Standby target;
  const auto check_refusal = [&](std::int32_t pid, std::string_view cause) {
    const Outcome outcome = target.stage.run_unprivileged(dtq_on(pid, count_of_getppid));
    CAPTURE(outcome.err);
    CHECK(outcome.err.find(cause) != std::string::npos);
    CHECK(outcome.out == "");
    CHECK(outcome.status == 1);
  };
  // No pid is this large.
  check_refusal(1 << 23, "there is no process");
  check_refusal(live::list_process_tree(target.pid)[1].tid, "is a thread of process");
  Process first(target.stage.unprivileged(dtq_on(target.pid, count_of_getppid)));
  first.wait_for_output("attached\n");
  check_refusal(target.pid, "is already traced by process");
  SKIP_IF(root_obstacle());
  check_refusal(getpid(), "belongs to another user");
}

}  // namespace
}  // namespace dtq::test
