// What dtq must never do to a user's files, or with the text of a trace.
#include <fmt/core.h>

#include <csignal>

#include "tests/support/back_ends.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

using namespace std::string_literals;

constexpr std::string_view log = "7 1700000000.000000 close(3) = 0\n";
constexpr std::string_view query = "-n 'syscall::close:entry { @[arg0] = count(); }'";

TEST_CASE("no harm: an output that is an input is refused, by whatever name") {
  const Stage stage;
  const std::string input = stage.write("log", log);
  const std::string script = stage.write("s.d", "syscall::close:entry { trace(arg0); }");
  REQUIRE(stage.run("ln log hard && ln -s log soft").status == 0);
  for (const char* command :
       {"-s s.d -r log -o log", "-s s.d -r log -o hard", "-s s.d -r soft -o ./log",
        "-s s.d -r - -o log < log", "-s s.d -r log >> log", "-s s.d -r log -o s.d",
        "-s s.d -r log --partial soft", "dump log -o log", "view log -o log",
        "record -r log -o hard --force", "check -s s.d -r log --junit log",
        "check -s s.d -r log --baseline log --update-baseline"}) {
    const Outcome outcome = stage.run(fmt::format("dtq {}", command));
    INFO(std::string(command), ": ", outcome.err);
    CHECK(outcome.status != 0);
    REQUIRE(read_file(input) == log);
    REQUIRE(read_file(script).ends_with("}"));
  }
}

TEST_CASE("no harm: no output replaces the traced program, or a script's header") {
  const Stage stage;
  REQUIRE(stage.run("cp /bin/true app").status == 0);
  const std::string header = stage.write("a.h", "#define A 1\n");
  stage.write("s.d", "#include \"a.h\"\nBEGIN { exit(0); }");
  for (const char* command : {"check -s no_network --junit app -c ./app",
                              "record --force -o app -c ./app", "-C -s s.d --format csv -o a.h"}) {
    CHECK(contains(stage.run(fmt::format("dtq {}", command)).err, "is being read"));
  }
  CHECK(stage.run("cmp /bin/true app").status == 0);
  CHECK(read_file(header) == "#define A 1\n");
}

TEST_CASE("no harm: a document is replaced only by a whole one") {
  const Stage stage;
  stage.write("log", log);
  for (const char* format : {"csv", "json"}) {
    const std::string command = fmt::format("dtq {} --format {} -o out -r ", query, format);
    REQUIRE(stage.run(command + "log").status == 0);
    const std::string first = read_file(stage.path() / "out");
    REQUIRE(stage.run(command + "log").status == 0);
    CHECK(read_file(stage.path() / "out") == first);
    CHECK(stage.run(command + "missing").status == 1);
    CHECK(read_file(stage.path() / "out") == first);
  }
  CHECK(stage.run("ls -A").out == "dtq\nlog\nout\n");
}

TEST_CASE("no harm: a conversion that is stopped fails, and leaves the old file") {
  const Stage stage;
  stage.write("log", log);
  for (const std::string& command :
       {"record --force -o out -r"s, "view -o out"s, "dump --format chrome -o out"s,
        fmt::format("{} --partial out -r", query),
        fmt::format("{} --format csv -o out -r", query)}) {
    CAPTURE(command);
    REQUIRE(stage.run(fmt::format("rm -f out .out.*; dtq {} log", command)).status == 0);
    const std::string old = read_file(stage.path() / "out");
    Process dtq(fmt::format("exec dtq {} -", command), stage.path());
    // More than a pipe holds, so dtq is reading by the end.
    for (int i = 0; i < 10'000; ++i) {
      dtq.write(log);
    }
    dtq.signal(SIGTERM);
    const Outcome outcome = dtq.wait();
    CHECK(outcome.status != 0);
    CHECK(contains(outcome.err, "stopped, so out "));
    CHECK((read_file(stage.path() / "out") == old));
  }
}

TEST_CASE("no harm: what system() takes from a trace is one word") {
  const Stage stage;
  const std::string name = "a b;touch x`touch y`$(touch z)'\\*";
  stage.write("log", "7 unlink(\"a b;touch x`touch y`$(touch z)'\\\\*\") = 0\n");
  for (const char* place : {"%s", "'%s'", "\\\"%s\\\""}) {
    stage.write("s.d", fmt::format(R"(syscall::unlink:entry {{
        system("printf '<%%s>' {}", copyinstr(arg0)); }})",
                                   place));
    CHECK(stage.run("dtq -w -q -s s.d -r log").out == "<" + name + ">\n");
  }
  CHECK(stage.run("ls").out == "dtq\nlog\ns.d\n");
}

TEST_CASE("no harm: a recording holds nothing of dtq's own command line") {
  const Stage stage;
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    std::string command = back_end.command("syscall:::entry { trace(curpsinfo->pr_psargs); }",
                                           "--force -o t.dtq -D PASSWORD=swordfish -c true");
    REQUIRE(run(command.insert(command.find("exec dtq ") + 9, "record ")).status == 0);
    const std::string dump = stage.run("dtq dump t.dtq").out;
    CHECK(contains(dump, "execve"));
    CHECK(!contains(dump, "swordfish"));
  });
}

}  // namespace
}  // namespace dtq::test
