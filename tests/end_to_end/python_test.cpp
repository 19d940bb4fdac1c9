// Python's frames in ustack(). DTQ_TEST_PYTHON names another interpreter to test than Debian's.
#include <fmt/format.h>

#include <csignal>
#include <cstdlib>
#include <set>
#include <sstream>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/arch/host.h"
#include "tests/support/back_ends.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

std::string python() {
  const char* other = std::getenv("DTQ_TEST_PYTHON");
  return other != nullptr ? other : "/usr/bin/python3";
}

std::optional<std::string> python_obstacle() {
  return obstacle_unless(python() + " -c 'import sys; sys.exit(sys.version_info < (3, 11))'");
}

// Gives the command that runs a program of tests/python/ there.
std::string staged(const Stage& stage, const std::string& name) {
  return fmt::format("{} -I {}", python(),
                     stage.write(name, read_file(source_path("tests/python/" + name))));
}

// Each is followed by an empty line.
std::multiset<std::string> python_parts_of(std::string_view stacks) {
  std::multiset<std::string> parts;
  std::string part;
  while (!stacks.empty()) {
    std::string_view frame = take_until(stacks, "\n");
    take_while(frame, is_blank);
    if (contains(frame, ".py`") || frame.starts_with('<')) {
      part.append(frame).push_back('\n');
    } else if (frame.empty() && !part.empty()) {
      parts.insert(std::exchange(part, ""));
    }
  }
  return parts;
}

constexpr const char* print_marks = R"(syscall::fsync:entry { printf("%k\n", ustack()); })";

// The shares are of the samples within main(), and a sample in zlib is wrong unless check() made
// the call.
constexpr const char* judge_turns = R"(
    int all, named, zlib, wrong;
    profile-997 {
      this->is_named = strstr(ustack(), "take_turns.py`main") != NULL;
      this->is_in_zlib = this->is_named && strstr(ustack(), "`adler32") != NULL;
      all++;
      named += this->is_named;
      zlib += this->is_in_zlib;
      wrong += this->is_in_zlib && strstr(ustack(), "take_turns.py`check") == NULL;
    }
    END { printf("%d %d %d %d\n", all, named, zlib, wrong); })";

void check_turns(const BackEnd& back_end, const Outcome& outcome) {
  int all = 0;
  int named = 0;
  int zlib = 0;
  int wrong = -1;
  std::istringstream(outcome.out) >> all >> named >> zlib >> wrong;
  INFO(outcome.out, outcome.err);
  CHECK(wrong == 0);
  // Without root, it is up to the scheduler.
  if (back_end.is_unprivileged() && contains(outcome.err, "lack their Python frames")) {
    count_as_skipped("the scheduler did not let dtq read most samples in time");
    return;
  }
  CHECK(named > all / 4);
  CHECK(zlib > 0);
}

TEST_CASE("python: the layouts are those of the interpreter's headers") {
  SKIP_IF(python_obstacle());
  const std::string headers = fmt::format(
      R"sh("$({} -c 'import sysconfig; print(sysconfig.get_path("include"))')")sh", python());
  SKIP_IF(obstacle_unless(fmt::format("command -v cc && test -f {}/Python.h", headers)));
  const Outcome outcome =
      Stage().run(fmt::format("cc -I {} -I {} {} && ./a.out", headers, source_path(""),
                              source_path("tests/python/check_layout.c")));
  CHECK(outcome.out == "compared\n");
}

TEST_CASE("python: the frames at a call are those that Python itself sees") {
  SKIP_IF(python_obstacle());
  const Stage stage;
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    for (const bool has_lines : {false, true}) {
      std::filesystem::remove(stage.path() / "stacks");
      const Outcome outcome = back_end.trace(
          print_marks, staged(stage, "known_stacks.py") + (has_lines ? " lines" : ""),
          has_lines ? "-x lines" : "");
      const auto expected = python_parts_of(read_file(stage.path() / "stacks"));
      const auto found = python_parts_of(outcome.out);
      INFO(outcome.err);
      CHECK(expected.size() == 34);
      CHECK(fmt::to_string(fmt::join(found, "\n")) == fmt::to_string(fmt::join(expected, "\n")));
      CHECK_FALSE(contains(outcome.out, "_PyEval_EvalFrameDefault"));
    }
  });
}

TEST_CASE("python: native frames stay between the Python frames that they join") {
  SKIP_IF(python_obstacle());
  const Stage stage;
  stage.write("app.py", R"(import ctypes
libc = ctypes.CDLL(None)
@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
def compare(left, right): return libc.fsync(-1)
def sort(): libc.qsort(ctypes.create_string_buffer(2), 2, 1, compare)
sort()
)");
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    std::string_view rest;
    const Outcome outcome = back_end.trace(print_marks, python() + " -I app.py");
    INFO(outcome.out);
    rest = outcome.out;
    const char* const ffi = host::is_arm64 ? "libffi.so" : "`ffi_call";
    for (const char* frame : {"`fsync", ffi, "app.py`compare\n", "`qsort", ffi, "app.py`sort\n",
                              "app.py`<module>\n", "`__libc_start_main"}) {
      REQUIRE(contains(rest, frame));
      take_until(rest, frame);
    }
    CHECK(outcome.err == "");
  });
}

TEST_CASE("python: a stack that is too deep keeps its innermost frames, and says so") {
  SKIP_IF(python_obstacle());
  const Stage stage;
  stage.write("app.py", R"(import os, sys
sys.setrecursionlimit(5000)
def leaf(depth): return leaf(depth - 1) if depth else os.getppid()
leaf(3000)
)");
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    const Outcome outcome =
        back_end.trace(R"(syscall::getppid:entry { ustack(); })", python() + " -I app.py");
    const auto parts = python_parts_of(outcome.out + "\n");
    REQUIRE(parts.size() == 1);
    CHECK(std::ranges::count(*parts.begin(), '\n') == 1024);
    CHECK(contains(outcome.out, "[truncated]"));
  });
}

TEST_CASE("python: a sample's frames are those of its own moment") {
  SKIP_IF(python_obstacle());
  SKIP_IF(perf_obstacle());
  const Stage stage;
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    const std::string child = staged(stage, "take_turns.py") + " 0.5; true";
    check_turns(back_end, back_end.trace(judge_turns, "sh -c " + shell_quoted(child)));
  });
}

TEST_CASE("python: a process that is running already has frames, and runs on") {
  SKIP_IF(python_obstacle());
  SKIP_IF(perf_obstacle());
  SKIP_IF(attach_obstacle());
  const Stage stage;
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    Process program(stage.unprivileged(
        fmt::format("echo $$ >pid; echo ready; exec {} 60", staged(stage, "take_turns.py"))));
    program.wait_for_output("ready");
    const std::string script = judge_turns + std::string("profile-997 /all == 500/ { exit(0); }");
    check_turns(back_end, run(back_end.command(script, "-p " + read_file(stage.path() / "pid"))));
    program.signal(SIGTERM);
    CHECK(program.finish().status == 128 + SIGTERM);
  });
}

TEST_CASE("python: a version that is not known gets native frames and a notice") {
  SKIP_IF(python_obstacle());
  const Stage stage;
  // A copy of the interpreter that says it is 3.99, and is otherwise laid out as dtq expects.
  stage.write("forge.py", R"(import ctypes, os, sys
address = ctypes.addressof(ctypes.c_ulong.in_dll(ctypes.pythonapi, "Py_Version"))
for line in open("/proc/self/maps"):
    span, _, offset, _, _, *path = line.split()
    start, end = (int(part, 16) for part in span.split("-"))
    if start <= address < end and os.path.samefile(path[0], sys.executable):
        program = bytearray(open(path[0], "rb").read())
        program[address - start + int(offset, 16) + 2] = 99
        open(os.open("later", os.O_CREAT | os.O_WRONLY, 0o755), "wb").write(program)
)");
  REQUIRE(stage.run(python() + " forge.py").status == 0);
  SKIP_IF(obstacle_unless(fmt::format("{}/later -I -c 1", stage.path().string())));
  stage.write("app.py", "import os\nos.getppid()\n");
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    const Outcome outcome =
        back_end.trace("syscall::getppid:entry { ustack(); }", "./later -I app.py");
    CHECK(contains(outcome.out, "later`_PyEval_EvalFrameDefault"));
    CHECK_FALSE(contains(outcome.out, "app.py"));
    CHECK(contains(outcome.err, "no Python frames for Python 3.99"));
  });
}

}  // namespace
}  // namespace dtq::test
