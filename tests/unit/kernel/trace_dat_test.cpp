#include <doctest/doctest.h>

#include <csignal>
#include <random>

#include "firings.h"
#include "runtime/base/error.h"
#include "runtime/base/shared_library.h"
#include "runtime/trace/formats/kernel/decoder_process.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

TEST_CASE("trace.dat: both versions fire what the text of the same run fires") {
  const std::vector<std::string> fields = {"cpu", "arg0", "errno", "$stack", "$args[0]"};
  const ReadTrace text =
      read_path(trace_path("shell.ftrace"), "syscall,proc,span", fields, {.machine = "x86_64"});
  REQUIRE(text.firings.size() > 100);
  CHECK(firings_of(text).find("vmlinux`bprm_execve+0x") != std::string::npos);
  const std::string packed = gzip(read_file(trace_path("shell_v7.dat")));
  for (const ReadTrace& binary :
       {read_path(trace_path("shell_v6.dat"), "syscall,proc,span", fields),
        read_path(trace_path("shell_v7.dat"), "syscall,proc,span", fields),
        read_content(packed, "syscall,proc,span", fields)}) {
    CHECK(firings_of(binary) == firings_of(text));
    CHECK(binary.info.architecture == "x86_64");
    CHECK(losses_of(binary).empty());
  }
}

TEST_CASE("trace.dat: the kernel's strings and arrays are fields") {
  const ReadTrace trace = read_path(trace_path("shell_v7.dat"), "event:sys_enter,event:task_rename",
                                    {"args->args[2]", "$args->newcomm"});
  CHECK(firings_of(trace).find("newcomm=\"true\"") != std::string::npos);
  CHECK(firings_of(trace).find("args[2]=577\n") != std::string::npos);  // the flags of an openat
}

TEST_CASE("trace.dat: a file that is cut short is refused or its loss reported") {
  for (const char* name : {"shell_v6.dat", "shell_v7.dat"}) {
    const std::string content = read_file(trace_path(name));
    const std::size_t all = read_content(content, "event").firings.size();
    for (std::size_t size = 10; size < content.size(); size += 397) {
      CAPTURE(size);
      try {
        const ReadTrace trace = read_content(content.substr(0, size), "event");
        CHECK((trace.firings.size() == all || !losses_of(trace).empty()));
      } catch (const Error& error) {
        CHECK(std::string_view(error.what()).starts_with("cannot read"));
      }
    }
  }
}

TEST_CASE("trace.dat: damage never ends the program") {
  std::mt19937 random(5);
  const std::string content = read_file(trace_path("shell_v6.dat"));
  int noticed = 0;
  for (int round = 0; round < 40; ++round) {
    std::string damaged = content;
    for (int count = 0; count < 20; ++count) {
      damaged[20 + (random() % (damaged.size() - 20))] = static_cast<char>(random());
    }
    try {
      noticed += losses_of(read_content(damaged, "event,syscall,proc")).empty() ? 0 : 1;
    } catch (const Error&) {
      ++noticed;
    }
  }
  CHECK(noticed > 20);
}

TEST_CASE("trace.dat: another byte order or version is refused by name") {
  std::string content = read_file(trace_path("shell_v6.dat"));
  content[12] = 1;
  CHECK_THROWS_WITH_AS(read_content(content, "event"), doctest::Contains("big-endian"), Error);
  content[10] = '8';
  CHECK_THROWS_WITH_AS(read_content(content, "event"), doctest::Contains("version"), Error);
}

TraceReport run(const std::function<void(kernel::Sender&)>& decode) {
  Catalogue catalogue;
  StringPool strings;
  TraceReport report;
  const StopRequest stop;
  const auto reader = kernel::start_decoder("libx", kernel::learned_contents("x.dat", "test", {}),
                                            decode, {catalogue, strings, report, stop});
  for (EventBlock events; reader->decoder().decode(events, 0) != ReadStatus::ended;) {
  }
  return report;
}

TEST_CASE("decoder: a notice keeps its bearing on the way from the library's process") {
  const Notice notice = Notice::of(Bearing::gap_in_call_times, "odd-clock", "its clock is {}", 7);
  const TraceReport report = run([&](kernel::Sender& sender) { sender.writer().notice(notice); });
  CHECK(report.notices() == std::vector{notice.about("x.dat")});
}

TEST_CASE("decoder: an event that makes no sense is refused") {
  for (const EventKind kind : {tracepoint_hit, call_entry}) {
    CHECK_THROWS_WITH_AS(run([&](kernel::Sender& sender) { sender.writer().add(kind, {}); }),
                         doctest::Contains("upsets its decoder"), Error);
  }
}

TEST_CASE("decoder: a crash or a missing library is an error that says so") {
  CHECK_THROWS_WITH_AS(run([](kernel::Sender&) { std::raise(SIGSEGV); }),
                       "cannot read x.dat: it is damaged, and libx crashes on it", Error);
  CHECK_THROWS_WITH_AS(run([](kernel::Sender&) { SharedLibrary("libnone.so.1", "libnone1"); }),
                       doctest::Contains("needs the package libnone1"), Error);
}

}  // namespace
}  // namespace dtq::test
