#include <doctest/doctest.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <termios.h>

#include <cstdlib>

#include "tests/support/live.h"

namespace dtq::test {
namespace {

// A pseudo-terminal that passes on what it is given unchanged.
class Terminal {
 public:
  Terminal() : master_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    REQUIRE(unlockpt(master_.get()) == 0);
    path_ = ptsname(master_.get());
    slave_ = FileDescriptor(open(path_.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC));
    termios modes = {};
    cfmakeraw(&modes);
    REQUIRE(tcsetattr(slave_.get(), TCSANOW, &modes) == 0);
  }

  const std::string& path() const { return path_; }

  // All that has been shown, up to and with `end`.
  std::string read_until(std::string_view end) const {
    std::string shown;
    while (!shown.ends_with(end)) {
      pollfd ready = {master_.get(), POLLIN, 0};
      REQUIRE(poll(&ready, 1, 60'000) == 1);
      REQUIRE(read(master_.get(), &shown.append(1, ' ').back(), 1) == 1);
    }
    return shown;
  }

 private:
  FileDescriptor master_;
  FileDescriptor slave_;
  std::string path_;
};

std::string shown_by(const Stage& stage, const std::string& command) {
  const Terminal terminal;
  const Process process(
      fmt::format("{{ TERM=dumb {}; echo DONE; }} >{} 2>&1", command, terminal.path()),
      stage.path());
  return terminal.read_until("DONE\n");
}

constexpr const char* hostile_log = R"(7 execve("/bin/\33]0;x\7", [], 0x1) = 0
7 open("\33[2J\r\302\233\377caf\303\251", O_RDONLY) = 3
)";

TEST_CASE("terminal: a trace's control characters are escaped, and the script's own are not") {
  const Stage stage;
  stage.write("log", hostile_log);
  stage.write("s.d", R"(syscall::open:entry {
    printf("\033[1m%s%s%c[0m|%c|", copyinstr(arg0), "\r", 27, copyinstr(arg0)[0]); })");
  CHECK(shown_by(stage, "dtq -q -s s.d -r log") ==
        "\033[1m\\x1b[2J\\r\\xc2\\x9b\\xffcaf\303\251\r\033[0m|\\x1b|\nDONE\n");
  CHECK(stage.run("dtq -q -s s.d -r log").out.starts_with("\033[1m\033[2J\r\302\233\377"));
}

TEST_CASE("terminal: a pprof file is not written to it") {
  const Stage stage;
  stage.write("log", hostile_log);
  const std::string command = "dtq -qr log --format pprof -n 'BEGIN { @ = count(); }'";
  for (const char* more : {"", " --each", " -o /dev/stdout"}) {
    CHECK(shown_by(stage, command + more) ==
          "dtq: error: --format pprof is binary, and is not written to a terminal; add -o FILE\n"
          "dtq: `dtq --help` lists the flags\nDONE\n");
  }
  CHECK(shown_by(stage, command + " -o out.pb.gz 2>/dev/null && gzip -t out.pb.gz") == "DONE\n");
}

TEST_CASE("terminal: no command shows a trace's control characters") {
  const Stage stage;
  stage.write("log", hostile_log);
  for (const char* command : {"dtq info log", "dtq dump log", "dtq dump --format json log",
                              "dtq -r log -n 'syscall:::entry { @[execname] = count(); }'",
                              "dtq -r log -n 'syscall:::entry { trace(execname); }'",
                              R"sh(dtq info "$(printf 'no\033]0;such')")sh"}) {
    CAPTURE(command);
    const std::string shown = shown_by(stage, command);
    CHECK(shown.find("1b]0;") != std::string::npos);
    CHECK(shown.find_first_of("\033\a\r\233\377") == std::string::npos);
  }
  CHECK(shown_by(stage, "dtq record -o - -r log")
            .starts_with("dtq: error: standard output is a terminal"));
}

TEST_CASE("terminal: with --redraw, each tick's output takes the place of the last") {
  const Terminal terminal;
  const std::string command = R"(dtq --redraw -qn 'BEGIN { printf("head\n"); }
      tick-20ms { printf("%d %s\n", ++n, n == 1 ? "\033[2J" : ""); } tick-20ms /n == 3/ { exit(0); }
      END { printf("DONE"); }')";
  const Process process(fmt::format("TERM=xterm {} >{}", command, terminal.path()));
  const std::string shown = terminal.read_until("DONE");
  CHECK(shown.ends_with("\033[H\033[Khead\n\033[K3 \n\033[JDONE"));
  CHECK(shown.find("\033[2J") == std::string::npos);
  CHECK(run(command).out == "head\n1 \033[2J\n\n2 \n\n3 \n\nDONE\n");
}

TEST_CASE("terminal: a long run shows its progress, and clears it away") {
  const Stage stage;
  const Terminal terminal;
  Process process(fmt::format("TERM=xterm exec dtq info /dev/stdin 2>{}", terminal.path()));
  process.write("7 close(1) = 0\n7 close(2) = 0\n");
  CHECK(terminal.read_until(" s\r").find("\r\033[Kdtq: ") != std::string::npos);
  CHECK(process.finish().out.find("syscall:vmlinux:close:entry") != std::string::npos);
  REQUIRE(run("printf DONE >" + terminal.path()).status == 0);
  CHECK(terminal.read_until("DONE").ends_with("\r\033[KDONE"));
}

}  // namespace
}  // namespace dtq::test
