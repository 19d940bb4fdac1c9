#include <doctest/doctest.h>
#include <fmt/core.h>

#include <csignal>
#include <filesystem>

#include "tests/support/live.h"

namespace dtq::test {
namespace {

bool holds(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

std::string output_of(const Stage& stage, const std::string& command) {
  const Outcome outcome = stage.run(command);
  INFO(command, '\n', outcome.err);
  REQUIRE(outcome.status == 0);
  REQUIRE(outcome.out.size() > 1);
  return outcome.out;
}

// It shows probe ids, ticks, thread-local state, and dtq's own process.
constexpr const char* revealing_script = R"(
  BEGIN { printf("%d %d %d %d", pid, ppid, $pid, timestamp); }
  syscall:::entry { self->calls++; self->began = timestamp; }
  syscall:::return /self->began/ {
    printf("%s %d %d %d %d %d", execname, tid, self->calls, arg0, errno, timestamp - self->began);
  }
  tick-1ms { trace(timestamp); }
  END { trace(timestamp); })";

TEST_CASE("record: a converted trace holds every event and field of the original") {
  const Stage stage;
  for (const char* name : {"io_threads.data", "tasks.data", "cpu_clock.data", "shell.strace"}) {
    CAPTURE(name);
    const std::string original = output_of(stage, "dtq dump " + trace_path(name));
    CHECK(output_of(stage, fmt::format("dtq record --force -o t.dtq -r {} && dtq dump t.dtq",
                                       trace_path(name))) == original);
    CHECK(output_of(stage, "dtq record -o - -r t.dtq | gzip | dtq dump -") == original);
  }
}

TEST_CASE("record: replay prints the same bytes as the run that was recorded") {
  const Stage stage;
  stage.write("s.d", revealing_script);
  for (const char* name : {"io_threads.data", "shell.strace"}) {
    CAPTURE(name);
    const std::string first =
        output_of(stage, "dtq record --force -o t.dtq -s s.d -r " + trace_path(name));
    CHECK(output_of(stage, "dtq -s s.d -r t.dtq") == first);
    CHECK(output_of(stage, "cat t.dtq | dtq -s s.d -r -") == first);
  }
}

TEST_CASE("record: replay prints the same bytes as the live run") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"io_threads"});
  stage.write("s.d",
              std::string(revealing_script) +
                  "syscall::openat:entry { trace(copyinstr(arg1)); @[ustack()] = count(); }");
  for (const char* backend : {"auto", "ptrace"}) {
    CAPTURE(backend);
    const std::string live = output_of(
        stage,
        fmt::format("dtq record --force -o t.dtq -s s.d -x backend={} -c './io_threads 40 .'",
                    backend));
    CHECK(holds(live, "./missing"));
    CHECK(output_of(stage, "dtq -s s.d -r t.dtq") == live);
  }
}

TEST_CASE("record: the default recording has the calls, their paths and the processes") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"io_threads"});
  stage.write("s.d", R"(
    syscall::openat:entry { self->path = arg1; }
    syscall::openat:return /execname == "io-opener"/ { @[copyinstr(self->path), errno] = count(); }
    syscall::write:entry { @[probefunc, arg2] = count(); }
    proc:::lwp-create { @[probename, args[1]->pr_pid == $target] = count(); }
    END { printa("%s %d %@d\n", @); })");
  const std::string command = "dtq record -o - -c './io_threads 42 .' | dtq -q -s s.d -r -";
  CHECK(holds(output_of(stage, command), "./missing 2 21\nwrite 1 84\n"));
  CHECK(output_of(stage, stage.unprivileged("rm -f a b; " + command)) ==
        "lwp-create 1 4\n./missing 2 21\nwrite 1 84\n\n");
}

TEST_CASE("record: what is printed stays out of a recording on standard output") {
  SKIP_IF(ptrace_obstacle());
  const Outcome outcome = Stage().run(
      "dtq record -o - -q -n 'proc:::exit { trace(\"script\"); }' -c 'echo command' | dtq info -");
  CHECK(holds(outcome.out, "Losses        none"));
  CHECK(outcome.err == "command\nscript\n");
}

TEST_CASE("record: a file is its owner's, and is replaced only with --force") {
  namespace fs = std::filesystem;
  const Stage stage;
  const std::string record = "umask 0; dtq record -r " + trace_path("shell.strace");
  const std::string old = stage.write("old", "precious");
  const Outcome refused = stage.run(record + " -o old");
  CHECK(refused.status == 1);
  CHECK(holds(refused.err, "old exists; give --force"));
  CHECK(stage.run(record + " -o old --force -n 'nonsense {'").status == 1);
  CHECK(read_file(old) == "precious");

  for (const char* name : {"old", "new"}) {
    CHECK(stage.run(record + " --force -o " + name).status == 0);
    CHECK(fs::status(stage.path() / name).permissions() ==
          (fs::perms::owner_read | fs::perms::owner_write));
  }
  const std::string recording = read_file(old);
  CHECK(holds(stage.run("dtq record --force -o ./old -r old").err, "is being read"));
  CHECK(read_file(old) == recording);
}

TEST_CASE("record: a recorder that is killed while it waits has written what it had") {
  const Stage stage;
  REQUIRE(stage.run("mkfifo pipe").status == 0);
  const Process recorder("exec dtq record -o pipe -r -", stage.path());
  Process reader(R"(dtq -q -r pipe -n 'syscall::close:entry { printf("closed %d\n", arg0); }')",
                 stage.path());
  for (int i = 1; i <= 20; ++i) {
    recorder.write(fmt::format("7 17000000{:02}.000000 close({}) = 0\n", i, i));
  }
  reader.wait_for_output("closed 10\n");
  recorder.signal(SIGKILL);
  const Outcome outcome = reader.wait();
  CHECK(outcome.status == 0);
  CHECK(holds(outcome.err, "the recording has no end"));
}

TEST_CASE("record: a pipe brings probes that appear late, and tells of one that never does") {
  Process process(R"(dtq record -o - -r - --time-unit s -q -n 'event::: { }' |
      dtq -q -r - -n 'event:::early, event:::late, event:::never { printf("%s\n", probename); }')");
  process.write("{\"ts\": 1, \"name\": \"early\"}\n{\"ts\": 9, \"name\": \"early\"}\n");
  process.wait_for_output("early\n");
  process.write("{\"ts\": 10, \"name\": \"late\"}\n");
  const Outcome outcome = process.finish();
  CHECK(outcome.out == "early\nearly\nlate\n\n");
  CHECK(holds(outcome.err, "`event:::never` never fired"));
}

TEST_CASE("record: a full disk is an error, and what was written can be read") {
  const Stage stage;
  std::string log;
  for (std::uint64_t i = 0; i < 100'000; ++i) {
    log += fmt::format("7 close({}) = 0\n", i * i * i % 1'000'003);
  }
  stage.write("log", log);
  REQUIRE(stage.run("dtq record -o whole.dtq -r log").status == 0);
  const std::uintmax_t size = std::filesystem::file_size(stage.path() / "whole.dtq");
  const Outcome full =
      stage.run(fmt::format("prlimit --fsize={} dtq record -o cut.dtq -r log", size * 3 / 4));
  CHECK(full.status == 1);
  CHECK(holds(full.err, "cannot write to cut.dtq"));

  const Outcome read = stage.run(
      R"(dtq -q -r cut.dtq -n 'syscall:::entry { n++; } END { trace(n > 30000 && n < 100000); }')");
  CHECK(read.out == "1\n");
  CHECK(holds(read.err, "the recording has no end"));
}

}  // namespace
}  // namespace dtq::test
