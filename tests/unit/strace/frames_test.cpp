#include "runtime/trace/formats/strace/frames.h"

#include <fmt/core.h>

#include <array>

#include "read_log.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

Lines stacks_at(const std::string& path, const ProbeName& pattern) {
  Lines lines;
  const ReadTrace trace = read_trace(path, {pattern}, {{"ustack", FieldType::string}});
  for (const Firing& firing : trace.firings) {
    lines.push_back(fmt::format("{} {}:{} {}", firing.thread.tid, firing.probe.function,
                                firing.probe.name, firing.strings.at("ustack")));
  }
  CHECK(losses(trace).empty());
  return lines;
}

TEST_CASE("strace: each way of writing a frame") {
  using strace::frame_text;
  CHECK(frame_text(" > /usr/lib/libc.so.6(write+0x10) [0xf8350]") == "libc.so.6`write+0x10\n");
  CHECK(frame_text(" > /usr/bin/dash() [0x45f0]") == "dash`0x45f0\n");
  CHECK(frame_text(" > /usr/bin/dash(+0x0) [0x79a0]") == "dash`0x79a0\n");
  CHECK(frame_text(" > /a (b)/c (deleted)(_Z1fi+0x1) [0x2]") == "c`f(int)+0x1\n");
  CHECK(frame_text(" > /a(T::operator/(int)+0x1) [0x2] /src/a.cpp:12") ==
        "a`T::operator/(int)+0x1\n");
  CHECK(frame_text(" > /a(\x1b[2J+0x1) [0x2]") == "a`\\x1b[2J+0x1\n");
  CHECK(frame_text(" > unexpected_backtracing_error [0x10]") == "[unknown]\n");
  CHECK(frame_text(" > ) [0x") == "[unknown]\n");
}

TEST_CASE("strace: frames belong to the call that ends above them, and to its entry") {
  const TemporaryFolder folder;
  const std::string log = folder.write("log", R"(7 vfork( <unfinished ...>
8 read(0,  <unfinished ...>
7 <... vfork resumed>) = 8
 > /a(spawn+0x1) [0x1]
 > /a(main+0x2) [0x2]
8 <... read resumed>"", 1) = 0
 > /a(load+0x3) [0x3]
8 exit_group(0) = ?
7 getpid() = 7
7 --- SIGCHLD {si_signo=SIGCHLD} ---
 > /a(idle+0x4) [0x4]
8 +++ exited with 0 +++
 > /a(quit+0x5) [0x5]
7 exit_group(0) = ?
 > /a(end+0x6) [0x6]
)");
  const std::string spawn = "a`spawn+0x1\na`main+0x2\n";
  CHECK(stacks_at(log, calls) == Lines{"7 vfork:entry " + spawn, "8 read:entry a`load+0x3\n",
                                       "7 vfork:return " + spawn, "8 read:return a`load+0x3\n",
                                       "8 exit_group:entry a`quit+0x5\n",
                                       "7 getpid:entry [unknown]\n", "7 getpid:return [unknown]\n",
                                       "7 exit_group:entry a`end+0x6\n"});
  CHECK(stacks_at(log, lives) == Lines{"7 :create " + spawn, "7 :lwp-create " + spawn,
                                       "8 :start [unknown]\n", "8 :lwp-start [unknown]\n",
                                       "7 :signal-handle a`idle+0x4\n", "8 :lwp-exit a`quit+0x5\n",
                                       "8 :exit a`quit+0x5\n"});
}

TEST_CASE("strace: frames stay with their calls in a folder, and far into a log") {
  const TemporaryFolder folder;
  Lines expected;
  std::array<std::string, 2> logs;
  for (int i = 0; i < 3000; ++i) {
    logs[i % 2] += fmt::format(
        "1700000000.{0:06} getuid() = 1\n > /a(f+0x1) [0x1]\n > /a(g{0}+0x1) [0x1]\n", i);
    expected.push_back(fmt::format("{} getuid:entry a`f+0x1\na`g{}+0x1\n", 700 + (i % 2), i));
  }
  folder.write("run.700", logs[0]);
  const std::string odd = folder.write("run.701", logs[1]);
  CHECK(stacks_at(folder.path(), entries) == expected);
  std::erase_if(expected, [](const std::string& line) { return line.starts_with("700"); });
  CHECK(stacks_at(odd, entries) == expected);
}

}  // namespace
}  // namespace dtq::test
