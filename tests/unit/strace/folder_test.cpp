#include <fmt/core.h>

#include "read_log.h"
#include "runtime/base/error.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

TEST_CASE("strace: the files of -ff are merged by time, across midnight") {
  const TemporaryFolder folder;
  folder.write("t.900", R"(23:59:59.000000 execve("/bin/sh", [], 0x1) = 0 <0.100000>
23:59:59.500000 vfork() = 5 <1.000000>
00:00:01.000000 exit_group(0) = ?
00:00:02.000000 +++ exited with 0 +++
)");
  folder.write("t.5.gz", gzip("00:00:00.250000 close(3) = 0 <0.500000>\n"));
  folder.write("t.6", "");
  const ReadTrace trace = read_log_at(folder.path(), calls);
  CHECK(show(trace, "{us} {ppid} {pid} {name} {probe}") ==
        Lines{"0 ? 900 <unknown> execve:entry", "100000 ? 900 sh execve:return",
              "500000 ? 900 sh vfork:entry", "1250000 900 5 sh close:entry",
              "1500000 ? 900 sh vfork:return", "1750000 900 5 sh close:return",
              "2000000 ? 900 sh exit_group:entry"});
  CHECK(trace.info.target_pid == 900);
  CHECK(losses(trace).empty());
  CHECK(trace.report.notices().empty());
}

TEST_CASE("strace: a folder can hold thousands of threads that run at once") {
  constexpr int threads = 2000;
  const TemporaryFolder folder;
  for (int i = 1; i <= threads; ++i) {
    folder.write(fmt::format("t.{}", i),
                 fmt::format("1700000000.{0:06} sync() = 0\n1700000001.{0:06} sync() = 0\n", i));
  }
  const ReadTrace trace = read_log_at(folder.path(), entries);
  REQUIRE(trace.firings.size() == 2 * threads);
  CHECK(trace.firings[threads - 1].thread.tid == threads);
  CHECK(trace.firings[threads].thread.tid == 1);
}

TEST_CASE("strace: files without a common clock are read one after another") {
  const TemporaryFolder folder;
  folder.write("t.10", "     0.000100 close(3) = 0\n");
  folder.write("t.9", "     0.000200 fork() = 10\n     0.000300 close(4) = 0\n");
  const ReadTrace trace = read_log_at(folder.path(), entries);
  CHECK_FALSE(trace.info.has_timestamps);
  CHECK(show(trace, "{time} {ppid} {pid}") == Lines{"0 ? 9", "0 ? 9", "0 9 10"});
  CHECK(notices_with(trace, "no common clock").size() == 1);
}

TEST_CASE("strace: what else a folder holds is reported") {
  const TemporaryFolder folder;
  folder.write("notes.txt", "sync() = 0\n");
  folder.write("t.2", "garbage\n");
  CHECK_THROWS_AS(read_log_at(folder.path(), entries), Error);

  folder.write("t.1", "sync() = 0\n");
  const ReadTrace trace = read_log_at(folder.path(), entries);
  CHECK(trace.firings.size() == 1);
  CHECK(notices_with(trace, "notes.txt").size() == 1);
  CHECK(losses(trace) ==
        Lines{"line 1: the file holds no strace record; an unknown number of records skipped"});

  folder.write("t.3", "08:00:00 sync() = 0\n");
  CHECK_THROWS_WITH(read_log_at(folder.path(), entries), doctest::Contains("not from one run"));
}

}  // namespace
}  // namespace dtq::test
