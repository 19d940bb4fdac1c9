// Pipes, signals, and input or output that fails.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <csignal>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace dtq::test {
namespace {

constexpr const char* count_calls =
    R"(dtq -qn 'syscall:::entry { @ = count(); } END { printa("%@d", @); }')";

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

TEST_CASE("streams: from a pipe results come as the log grows, and a signal runs END") {
  for (const int signal : {SIGINT, SIGTERM}) {
    Process dtq(R"(exec dtq -q -r - -n '
        syscall:::entry { printf("closed %d\n", arg0); @ = count(); }
        END { printf("the end\n"); }')");
    dtq.write("7 1700000000.000001 close(3) = 0\n");
    dtq.wait_for_output("closed 3\n");
    dtq.write("7 1700000000.000002 close(4) = 0\n");
    dtq.wait_for_output("closed 4\n");
    dtq.signal(signal);
    const Outcome outcome = dtq.wait();
    CHECK(outcome.out == "closed 3\nclosed 4\nthe end\n\n                2\n");
    CHECK(outcome.status == 0);
  }
}

TEST_CASE("streams: from a pipe each row comes at once, under a heading that fits it") {
  Process dtq(
      R"(exec dtq -q -r - -n 'syscall:::entry { row("t", "FD", arg0, "CALL", probefunc); }')");
  dtq.write("7 1700000000.000001 close(3) = 0\n");
  dtq.wait_for_output("3  close\n");
  dtq.write("7 1700000000.000002 fsync(4000) = 0\n");
  dtq.wait_for_output("fsync\n");
  dtq.write("7 1700000000.000003 dup(123456789) = 0\n");
  dtq.wait_for_output("dup\n");
  CHECK(dtq.finish().out ==
        "     FD  CALL\n      3  close\n   4000  fsync\n       FD  CALL\n123456789  dup\n\n");
}

TEST_CASE("streams: with no trace, Ctrl-C ends the wait and runs END") {
  Process dtq(R"(exec dtq -qn 'BEGIN { trace("begun "); } END { trace("ended"); }')");
  dtq.wait_for_output("begun");
  dtq.signal(SIGINT);
  CHECK(dtq.wait().out == "begun ended\n");
}

TEST_CASE("streams: an endless gap is refused, and not ticked through") {
  const TemporaryFolder folder;
  folder.write("log", "7 1700000000.0 close(3) = 0\n7 9700000000.0 close(4) = 0\n");
  const Outcome outcome = run("dtq -q -r log -n 'tick-1ms { n++; }'", folder.path());
  CHECK(outcome.status == 1);
  CHECK(outcome.err.find("more than 10000000 ticks") != std::string::npos);
}

TEST_CASE("streams: Ctrl-C breaks off the ticks of a long gap") {
  const TemporaryFolder folder;
  folder.write("log", "7 1700000000.0 close(3) = 0\n7 1700009000.0 close(4) = 0\n");
  Process dtq(
      R"(exec dtq -q -r log -n 'tick-1ms /n++ < 20000/ { trace("tick "); } tick-1ms /n > 20000/ { system("true"); } END { trace("end"); }' -w)",
      folder.path());
  dtq.wait_for_output("tick");
  dtq.signal(SIGINT);
  CHECK(dtq.wait().out.ends_with("end\n"));
}

TEST_CASE("streams: every format is read plain, compressed and piped") {
  const TemporaryFolder folder;
  for (const char* name : {"io_threads.data", "io_threads.strace"}) {
    const std::string content = read_file(trace_path(name));
    const Outcome plain = run(fmt::format("{} -r {}", count_calls, trace_path(name)));
    REQUIRE(std::stoi(plain.out) > 100);
    for (const std::string& bytes : {content, gzip(content), zstd(content)}) {
      const std::string path = folder.write("trace", bytes);
      CHECK(run(fmt::format("{} -r {}", count_calls, path)).out == plain.out);
      CHECK(run(fmt::format("cat {} | {} -r -", path, count_calls)).out == plain.out);
    }
  }
}

TEST_CASE("streams: a cut-off trace gives the answer for its readable part, and a warning") {
  const TemporaryFolder folder;
  folder.write("log", "7 close(3) = 0\n7 close(4) = 0\n7 clo");
  const Outcome outcome = run(fmt::format("{} -r log", count_calls), folder.path());
  CHECK(outcome.out == "2\n");
  CHECK(has(outcome.err, "warning: log: line 3: "));
  CHECK(has(outcome.err, "1 record skipped"));
  CHECK(outcome.status == 0);
}

TEST_CASE("streams: input that is no trace is refused by name") {
  const TemporaryFolder folder;
  folder.write("empty", "");
  folder.write("letter", "Dear reader,\nthis is no trace.\n");
  folder.write("broken.gz", "\x1f\x8b\x07 and so on");
  for (const auto& [path, message] :
       {std::pair{"empty", "empty is empty"},
        {"letter", "letter is in no format that dtq reads"},
        {"broken.gz", "cannot read broken.gz: the gzip data is corrupt"},
        {"absent", "cannot open absent: No such file"},
        {".", ". is a folder"},
        {"-", "standard input is empty"}}) {
    const Outcome outcome = run(fmt::format("{} -r {}", count_calls, path), folder.path());
    CAPTURE(outcome.err);
    CHECK(has(outcome.err, message));
    CHECK(outcome.status == 1);
  }
}

TEST_CASE("streams: a full disk is an error") {
  for (const char* output : {">/dev/full", "-o /dev/full"}) {
    const Outcome outcome =
        run(fmt::format("{} -r {} {}", count_calls, trace_path("io_threads.data"), output));
    CHECK(has(outcome.err, "No space left on device"));
    CHECK(outcome.status == 1);
  }
}

TEST_CASE("streams: a closed pipe ends the run without a word") {
  const Outcome outcome =
      run(R"(dtq -qn 'tick-1ms { printf("%60000d\n", 1); }' | head -c 1; echo "${PIPESTATUS[0]}")");
  CHECK(outcome.err == "");
  CHECK(outcome.out == " 0\n");
}

TEST_CASE("streams: a wrong command line has status 2") {
  for (const char* flags : {"", "-n", "-y", "--nonsense", "-n BEGIN -x nonsense",
                            "-n BEGIN --target me", "-n BEGIN -r - -r -"}) {
    CAPTURE(flags);
    const Outcome outcome = run(fmt::format("dtq {}", flags));
    CHECK(has(outcome.err, "dtq --help"));
    CHECK(outcome.status == 2);
  }
}

}  // namespace
}  // namespace dtq::test
