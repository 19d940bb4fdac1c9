// `dtq check` on running programs. What a log can show is in tests/cases/checks/.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <csignal>

#include "tests/support/back_ends.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

constexpr std::string_view all_checks =
    "dtq check -s syscall_budget -s latency_budget -s no_network -s no_writes_outside "
    "-s no_tiny_writes -s no_fd_leaks max_latency=1000s folders=in";

// The failures, as "SCRIPT: MESSAGE" in order, without the stage's path and the ports.
std::string failures_of(const Stage& stage, const Outcome& outcome) {
  stage.write("verdict", outcome.err);
  return stage
      .run(R"(awk '/^FAILED/ { script = $2; sub(/:.*/, "", script) }
                   /^  \|/ { sub(/^  \| /, ""); sub(/, (in|and may) .*/, ""); print script ": " $0 }' verdict |
              sed "s|$(pwd -P)/||; s/127.0.0.1:[0-9]*/127.0.0.1/; s/made [0-9]* /made /" |
              LC_ALL=C sort)")
      .out;
}

constexpr std::string_view misdeeds = R"(no_fd_leaks: conduct left <pipe> open
no_fd_leaks: conduct left in/taken open
no_fd_leaks: conduct left in/tiny open
no_network: conduct used the network: bind 127.0.0.1
no_network: conduct used the network: connect 127.0.0.1
no_network: conduct used the network: sendmmsg 127.0.0.1
no_network: conduct used the network: sendmsg 127.0.0.1
no_network: conduct used the network: sendto 127.0.0.1
no_tiny_writes: conduct made writes of under 16 bytes to in/tiny
no_writes_outside: conduct changed inner/by_child with mkdirat, outside in
no_writes_outside: conduct changed inner/by_dots with openat, outside in
no_writes_outside: conduct changed inner/moved with fchmod, outside in
no_writes_outside: conduct changed inner/moved with renameat, outside in
no_writes_outside: conduct changed inner/prefix with openat, outside in
no_writes_outside: conduct changed inner/prefix with renameat, outside in
)";

// `prelude` may record `./conduct $way`, and `events` are the flags that get at it.
void check_conduct(std::string_view prelude, std::string_view events) {
  for (const std::string_view way : {"well", "badly"}) {
    const Stage stage({"conduct"});
    const Outcome outcome = stage.run_unprivileged(
        fmt::format("way={}; mkdir in inner; {}\n{} {}", way, prelude, all_checks, events));
    INFO(outcome.err);
    CHECK(outcome.status == (way == "well" ? 0 : 3));
    CHECK(failures_of(stage, outcome) == (way == "well" ? "" : misdeeds));
  }
}

TEST_CASE("check: the bundled checks find the same on any source") {
  SKIP_IF(ptrace_obstacle());
  SUBCASE("live, without root") {
    check_conduct("", "-c \"./conduct $way\"");
  }
  SUBCASE("what --save kept for another script") {
    check_conduct(R"(dtq check -n 'proc:::exit { assert(0); }' --save run.dtq \
                       -c "./conduct $way" >/dev/null 2>&1)",
                  "-r run.dtq");
  }
  SUBCASE("an strace log") {
    SKIP_IF(obstacle_unless("strace -o /dev/null true"));
    check_conduct("strace -f -ttt -T -o log ./conduct $way", "-r log");
  }
}

Outcome check(const BackEnd& back_end, std::string_view script, std::string_view flags) {
  std::string command = back_end.command(script, flags);
  return run(command.insert(command.find("exec dtq ") + 9, "check "));
}

TEST_CASE("check: --save keeps both the script's memory and the default recording's") {
  const Stage stage;
  const std::string script = R"(
    syscall::read:entry { self->buffer = arg1; }
    syscall::read:return /arg0 == 5/ { assert(0, "read %s", copyinstr(self->buffer, 5)); })";
  stage.write("five", "12345");
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    const Outcome live = check(back_end, script, "--save run.dtq -c 'dd if=five of=/dev/null'");
    CHECK(live.status == 3);
    CHECK(contains(live.err, "read 12345"));
    CHECK(contains(stage.run("dtq -r run.dtq -n " + shell_quoted(script)).err, "read 12345"));
    CHECK(contains(stage
                       .run(R"(dtq -q -r run.dtq -n 'syscall::openat:entry { self->path = arg1; }
        syscall::openat:return { printf("<%s>", copyinstr(self->path)); }')")
                       .out,
                   "<five>"));
  });
}

TEST_CASE("check: a command that fails or hangs gives 5") {
  const Stage stage;
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    const Outcome failed = check(back_end, "proc:::exit { assert(0); }", "-c 'sh -c \"exit 9\"'");
    CHECK(failed.status == 5);
    CHECK(contains(failed.err, "FAILED: the command exited with status 9"));
    CHECK(contains(failed.err, "assertion `not reached in proc:::exit` failed"));

    const Outcome hung = check(back_end, "syscall:::entry { @ = count(); }",
                               "--timeout 100ms --baseline file --update-baseline "
                               "-c 'sh -c \"sleep 100; :\"'");
    CHECK(hung.status == 5);
    CHECK(contains(hung.err, "the time was up"));
    CHECK(!std::filesystem::exists(stage.path() / "file"));
  });
}

TEST_CASE("check: a recording of a failed command gives 5") {
  SKIP_IF(ptrace_obstacle());
  const Outcome outcome = Stage().run_unprivileged(
      "dtq record -o run.dtq -c false; dtq check -s no_network -r run.dtq");
  CHECK(outcome.status == 5);
  CHECK(contains(outcome.err, "FAILED: the command exited with status 1"));
}

TEST_CASE("check: a failure that is allowed passes, and the command's output stays out of JSON") {
  SKIP_IF(ptrace_obstacle());
  const Outcome outcome = Stage().run_unprivileged(
      "dtq check -s no_network --allow command-failure --format json "
      "-c 'sh -c \"echo noise; kill $$\"'");
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.err, "allowed: the command was killed by SIGTERM"));
  CHECK(!contains(outcome.out, "noise"));
  CHECK(contains(outcome.out, R"({"type":"verdict","passed":true,"status":0})"));
}

TEST_CASE("check: a run that is cut off does not pass") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage;
  SUBCASE("by a signal") {
    Process process(stage.unprivileged(
        R"(exec dtq check -q -n 'proc:::exec-success { printf("begun\n"); }' -c 'sleep 100' \
             --allow timeout,command-failure,no-events)"));
    process.wait_for_output("begun");
    process.signal(SIGTERM);
    const Outcome outcome = process.wait();
    CHECK(outcome.status == 4);
    CHECK(contains(outcome.err, "the run was interrupted"));
  }
  SUBCASE("by a reader that has gone") {
    const Outcome outcome = stage.run_unprivileged(
        R"(dtq check -n 'syscall::write:entry { trace(arg2); }' -c 'sh -c "yes > /dev/null"' | true
           exit "${PIPESTATUS[0]}")");
    CHECK(outcome.status == 4);
    CHECK(contains(outcome.err, "the output was closed"));
  }
}

}  // namespace
}  // namespace dtq::test
