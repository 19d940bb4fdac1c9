// Logs that a real strace wrote: see tests/traces/record_strace.sh.
#include <algorithm>

#include "read_log.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

TEST_CASE("strace: the calls of io_threads are those in its source") {
  const ReadTrace trace = read_log_at(trace_path("io_threads.strace"), calls);
  const Lines lines = show(trace, "{name} {probe} {errno}");
  CHECK(std::ranges::count(lines, "io-writer lseek:entry 0") == 80);
  CHECK(std::ranges::count(lines, "io-writer write:return 0") == 80);
  CHECK(std::ranges::count(lines, "io-reader read:entry 0") == 40);
  CHECK(std::ranges::count(lines, "io-opener openat:return 2") == 20);
  CHECK(std::ranges::all_of(trace.firings, [&](const Firing& firing) {
    return firing.thread.pid == trace.info.target_pid;
  }));
  CHECK(losses(trace).empty());
  CHECK(trace.report.notices().empty());
}

TEST_CASE("strace: each read of io_threads returns the count that its entry shows") {
  const ReadTrace trace = read_log_at(trace_path("io_threads.strace"), {"syscall", "", "read", ""});
  REQUIRE(trace.firings.size() >= 80);
  for (std::size_t i = 0; i < trace.firings.size(); i += 2) {
    CHECK(trace.firings[i].integers.at("arg2") == trace.firings.at(i + 1).integers.at("arg0"));
  }
}

TEST_CASE("strace: a shell's log on standard error") {
  const std::string path = trace_path("shell.strace");
  const ReadTrace writes = read_log_at(path, {"syscall", "", "write", "entry"});
  CHECK(show(writes, "{name} {arg0} {arg2}") ==
        Lines{"sh 1 2", "sh 1 3", "echo 1 9", "cat 1 9", "sh 2 12", "sh 2 23", "sh 2 1"});
  CHECK(losses(writes).empty());
  CHECK(writes.report.notices().size() == 1);

  const ReadTrace exits = read_log_at(path, {"proc", "", "", "exit"});
  CHECK(exits.firings.back().thread.pid == exits.info.target_pid);
  CHECK(show(exits, "{name} {arg0}").back() == "sh 2");
}

TEST_CASE("strace: line ends and compression make no difference") {
  const std::string text = read_file(trace_path("shell.strace"));
  std::string windows;
  std::string padded;
  for (const char c : text) {
    padded += c == '\n' ? "  \n" : std::string(1, c);
    windows += c == '\n' ? "\r\n" : std::string(1, c);
  }
  const std::string_view layout = "{time} {tid} {name} {probe} {arg0} {arg2}";
  const Lines expected = show(read_log(text, {}), layout);
  for (const std::string& variant :
       {windows, padded, zstd(text), text.substr(0, text.size() - 1)}) {
    CHECK(show(read_log(variant, {}), layout) == expected);
  }
}

}  // namespace
}  // namespace dtq::test
