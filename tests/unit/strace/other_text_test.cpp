// Text in a log that is not a record, and text that is no log.
#include "read_log.h"
#include "runtime/trace/formats/strace/survey.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

TEST_CASE("strace: what the program writes does not change its write's count or result") {
  const ReadTrace trace = read_log(R"log(
sync()                                  = 0
write(1, "12", 212)                     = 2
write(1, "34\n", 334
)                                       = 3
write(1, "f(x) = 5\n", 9f(x) = 5
) = 9
write(1, "1\ng(1) = 2\nb) = 3\n(", 191
g(1) = 2
b) = 3
()      = 19
write(1, "11\n1"..., 101011
12
) = 1010
write(1, "4"..., 4094)                  = 4094
)log",
                                   {"syscall", "", "write", ""});
  CHECK(show(trace, "{arg0} {arg2}") == Lines{"1 2", "2 0", "1 3", "3 0", "1 9", "9 0", "1 19",
                                              "19 0", "1 1010", "1010 0", "1 4094", "4094 0"});
  CHECK(losses(trace).empty());
  CHECK(notices_with(trace, "own output") ==
        Lines{"line 3: text that is not strace's was taken for the program's own output, in 7 "
              "lines"});
}

TEST_CASE("strace: a write's count is found before data that ends its lines in CRLF") {
  const ReadTrace trace =
      read_log("sync() = 0\nwrite(1, \"200 OK\\r\\nA\"..., 64200 OK\r\nA\r\n) = 64\n", entries);
  CHECK(show(trace, "{arg2}") == Lines{"0", "64"});
}

TEST_CASE("strace: an argument that other output ran into is missing") {
  const ReadTrace trace = read_log(R"(
[pid 7] sync() = 0
[pid 7] dup2(3, 42024-01-01, 5, started
 <unfinished ...>
[pid 7] <... dup2 resumed>) = 4
)",
                                   {"syscall", "", "dup2", ""});
  CHECK(show(trace, "{arg0} {arg1} {arg2}") == Lines{"3 ? ?", "4 4 0"});
}

TEST_CASE("strace: a record is found after output that has no line end") {
  for (const std::string leader :
       {"", "[pid     7] ", "1700000000.000001 ", "08:00:00 ", "     0.000001 ", "7     "}) {
    CAPTURE(leader);
    std::string log;
    for (const char* output : {"", "Password: ", "progress", "\033[1m50% (2 of 4)"}) {
      log += output + leader + "close(3)                                = 0\n";
    }
    const ReadTrace trace = read_log(log, entries);
    CHECK(show(trace, "{probe}") == Lines(4, "close:entry"));
    CHECK(losses(trace).empty());
    CHECK(notices_with(trace, "in 3 lines").size() == 1);
  }
}

TEST_CASE("strace: output that looks a little like a record is still output") {
  const ReadTrace trace = read_log(R"(
sync()                                  = 0
connect() failed
f(x) = 5
--- a/file
+++ b/file
12:00:01 listening
  exit(1);
sync()                                  = 0
)",
                                   entries);
  CHECK(trace.firings.size() == 2);
  CHECK(losses(trace).empty());
  CHECK(notices_with(trace, "in 6 lines").size() == 1);
}

TEST_CASE("strace: frames, dumps and the summary are stepped over") {
  const ReadTrace trace = read_log(R"(
7 readv(3, [{iov_base="hi", iov_len=2}], 1) = 2
 * 2 bytes in buffer 0
 | 00000  68 69                                             hi               |
 > /usr/lib/libc.so.6(read+0x12) [0xf82ad]
strace: [ Process PID=7 runs in 32 bit mode. ]
7 +++ exited with 0 +++
% time     seconds  usecs/call     calls    errors syscall
------ ----------- ----------- --------- --------- ----------------
  0.00    0.000000           0         1           readv
------ ----------- ----------- --------- --------- ----------------
100.00    0.000000           0         1           total
)");
  CHECK(trace.firings.size() == 2);
  CHECK(losses(trace).empty());
  CHECK(notices_with(trace, "own output").empty());
}

TEST_CASE("strace: calls that dtq has not heard of get probes too") {
  const ReadTrace trace = read_log(R"(
sync()                                  = 0
future_read(1)                          = 0
pread(3, "", 1, 0)                      = 0
syscall_0x3e8(0x1, 0, 0, 0, 0, 0)       = -1 ENOSYS (Function not implemented)
)",
                                   entries);
  CHECK(show(trace, "{probe}") ==
        Lines{"sync:entry", "future_read:entry", "pread:entry", "syscall_1000:entry"});
}

TEST_CASE("strace: a log is recognised after a title or a good deal of output") {
  std::string output;
  for (int i = 0; i < 100; ++i) {
    output += "compiling\n";
  }
  CHECK(strace::is_strace_log("$ strace true\nsync() = 0\n", true));
  CHECK(strace::is_strace_log(output + "sync() = 0\n+++ exited with 0 +++\n", true));
  CHECK(strace::is_strace_log("strace: Process 7 attached\nsync() = 0\n", false));
  CHECK_FALSE(strace::is_strace_log(output, false));
}

TEST_CASE("strace: other text is not taken for a log") {
  const std::vector<std::string> texts = {
      "# Notes\n\nA log looks like this:\n\n    close(3) = 0\n\nThat is all.\n",
      "```\nclose(3) = 0\nclose(4) = 0\n```\n",
      "  sh  12 [000]  1.000001: syscalls:sys_enter_read: fd: 0x3, buf: 0x10, count: 0x340\n",
      "# tracer: nop\n sh-12 [000] ..... 1.000001: sys_read(fd: 3, buf: 10, count: 340)\n",
      "     0.000 ( 0.004 ms): sh/12 read(fd: 3, buf: 0x10, count: 832) = 832\n",
      "malloc(5) = 0x10\nstrlen(\"a\") = 1\nread(0, \"\", 1) = 0\n",
      "close(fd);\nexit(0);\n",
      read_file(trace_path("../bench/io_threads.c")),
      read_file(trace_path("../../docs/formats.md")),
      read_file(trace_path("../../runtime/trace/formats/strace/log_parser.h")),
  };
  for (const std::string& text : texts) {
    CAPTURE(text.substr(0, 60));
    CHECK_FALSE(strace::is_strace_log(text, false));
    CHECK_FALSE(strace::is_strace_log(text, true));
  }
}

}  // namespace
}  // namespace dtq::test
