#include <algorithm>
#include <random>

#include "read_log.h"
#include "runtime/base/error.h"
#include "runtime/base/input/line_reader.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

constexpr std::string_view sample = R"(10 1700000000.000000 execve("/bin/a", [], 0x1) = 0 <0.000010>
10 1700000000.000100 clone(child_stack=0x1, flags=CLONE_THREAD <unfinished ...>
11 1700000000.000200 read(3</a>,  <unfinished ...>
10 1700000000.000300 <... clone resumed>) = 11 <0.000190>
10 1700000000.000400 open("b", O_RDONLY) = -1 ENOENT (No such file or directory) <0.000010>
11 1700000000.000500 <... read resumed>"xy"..., 4096) = 1234 <0.000290>
11 1700000000.000600 --- SIGTERM {si_signo=SIGTERM, si_code=SI_USER} ---
11 1700000000.000700 +++ killed by SIGTERM +++
)";

TEST_CASE("strace: damaged lines are counted, and the rest is read") {
  using namespace std::string_literals;
  const ReadTrace trace = read_log(
      "7 close(1) = 0\n"
      "7 close(2\n"
      "7 close(3) = 0\n"
      "e(4)                     = 0 <0.000010>\n"
      "\0\0\0\0\n"
      "7 close(5) = 0\n"s,
      entries);
  CHECK(show(trace, "{arg0}") == Lines{"1", "3", "5"});
  CHECK(losses(trace) == Lines{"line 2: not a whole strace record; 3 records skipped"});
}

TEST_CASE("strace: half a call fires its own probe and is reported") {
  const ReadTrace trace = read_log(R"(
7 <... close resumed>) = 0
7 fsync(3 <unfinished ...>
7 sync() = 0
)");
  CHECK(show(trace, "{probe}") ==
        Lines{"close:return", "fsync:entry", "sync:entry", "sync:return"});
  CHECK(losses(trace) ==
        Lines{"line 1: the start of a resumed call is missing; 1 record skipped",
              "line 3: the end of the thread's last call is missing; 1 record skipped"});
}

TEST_CASE("strace: a line past the limit is skipped") {
  const std::string data(LineReader::max_length, 'x');
  const ReadTrace trace =
      read_log("7 close(1) = 0\n7 write(1, \"" + data + "\", 1) = 1\n7 close(2) = 0\n", entries);
  CHECK(show(trace, "{arg0}") == Lines{"1", "2"});
  CHECK(losses(trace) == Lines{"line 2: a line is longer than 16 MiB; 1 record skipped"});
}

TEST_CASE("strace: a log cut at any byte gives its whole lines and tells of the rest") {
  const std::string_view layout = "{tid} {probe} {arg0} {errno}";
  for (std::size_t size = sample.find('\n') + 1; size <= sample.size(); ++size) {
    const std::string_view cut = sample.substr(0, size);
    CAPTURE(cut);
    const ReadTrace trace = read_log(cut);
    const Lines firings = show(trace, layout);
    if (cut.ends_with('\n')) {
      CHECK(losses(trace).empty());
    } else if (trace.report.total(Loss::input_truncated) == 1) {
      CHECK(firings == show(read_log(cut.substr(0, cut.rfind('\n') + 1)), layout));
    } else if (notices_with(trace, "cut short").empty()) {
      CHECK(sample[size] == '\n');
    }
  }
}

TEST_CASE("strace: compressed data that is cut off is reported") {
  const std::string packed = gzip(read_file(trace_path("io_threads.strace")));
  const ReadTrace trace = read_log(packed.substr(0, packed.size() / 2));
  CHECK(trace.firings.size() > 50);
  CHECK_FALSE(losses(trace).empty());
}

std::string corrupt(std::string text, std::mt19937& random) {
  for (int edits = 0; edits < 8; ++edits) {
    const std::size_t place = random() % text.size();
    const std::size_t length = random() % 80;
    const std::string piece = text.substr(random() % text.size(), length);
    switch (random() % 3) {
      case 0:
        text[place] = static_cast<char>(random());
        break;
      case 1:
        text.erase(place, std::min(length, text.size() / 4));
        break;
      default:
        text.insert(place, piece);
    }
  }
  return text;
}

// read_trace() throws another type if rows are out of order.
std::size_t count_firings(const std::string& text) {
  try {
    return read_log(text, {}).firings.size();
  } catch (const Error&) {
    return 0;
  }
}

TEST_CASE("strace: corruption costs only the records that it touches") {
  std::mt19937 random(1);
  for (const char* name : {"io_threads.strace", "shell.strace"}) {
    const std::string text = read_file(trace_path(name));
    const std::size_t whole = count_firings(text);
    for (int round = 0; round < 40; ++round) {
      CAPTURE(round);
      CHECK(count_firings(corrupt(text, random)) >= whole - 48);
    }
  }
  for (int round = 0; round < 300; ++round) {
    CHECK_NOTHROW(count_firings(corrupt(std::string(sample), random)));
  }
}

}  // namespace
}  // namespace dtq::test
