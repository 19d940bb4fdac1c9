// The bundled scripts about calls, files, processes and sockets, on programs whose counts are
// known. tests/cases/scripts/ has them on traces that can be worked out by hand.
#include <fmt/core.h>

#include <functional>
#include <sstream>

#include "tests/support/back_ends.h"
#include "tests/support/matching_lines.h"

namespace dtq::test {
namespace {

// Gives what a script, with its parameters, prints of the program.
using Report = std::function<std::string(std::string_view script)>;

std::string report_of(const Stage& stage, const Outcome& outcome) {
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
  CHECK_MESSAGE(outcome.err.find("error") == std::string::npos, outcome.err);
  const std::string report = read_file(stage.path() / "report");
  std::filesystem::remove(stage.path() / "report");
  return report;
}

// The program's own output is left in the file `said`.
std::string traced(std::string_view words, std::string_view program) {
  return fmt::format("dtq {} -c {} >said", words, shell_quoted(program));
}

// Live with root, live without, and on a default recording.
void in_each_way(const Stage& stage, std::string_view program,
                 const std::function<void(const Report&)>& test) {
  SUBCASE("BPF") {
    SKIP_IF(bpf_obstacle());
    test([&](std::string_view script) {
      return report_of(
          stage, stage.run(traced(fmt::format("-x backend=bpf -o report -s {}", script), program)));
    });
  }
  SUBCASE("unprivileged") {
    SKIP_IF(ptrace_obstacle());
    test([&](std::string_view script) {
      return report_of(
          stage, stage.run_unprivileged(
                     traced(fmt::format("-x backend=ptrace -o report -s {}", script), program)));
    });
  }
  SUBCASE("recorded") {
    SKIP_IF(ptrace_obstacle());
    REQUIRE(stage.run(traced("record -o run.dtq", program)).status == 0);
    test([&](std::string_view script) {
      return report_of(stage, stage.run(fmt::format("dtq -r run.dtq -o report -s {}", script)));
    });
  }
}

// Each glob must match so many lines.
void check_lines(const std::string& report,
                 std::initializer_list<std::pair<std::string, int>> expected) {
  for (const auto& [glob, count] : expected) {
    CHECK_MESSAGE(matching_lines(report, glob) == count, glob, " in:\n", report);
  }
}

}  // namespace

TEST_CASE("everyday scripts: the calls and files of io_threads") {
  const Stage stage({"io_threads"});
  const std::string folder = std::filesystem::canonical(stage.path());
  in_each_way(stage, "./io_threads 40 .", [&](const Report& report) {
    check_lines(report("opensnoop"), {{"* io-opener ENOENT - r " + folder + "/missing", 20},
                                      {"* ok [3-9] w+ " + folder + "/[ab]", 2}});
    check_lines(report("errinfo call=openat"),
                {{"20 io-opener openat ENOENT No such file or directory", 1}});
    // Three rounds of the sizes 1 to 4096, and then 1.
    check_lines(report("rw_by_file"), {{"40 24574 0 0 io-reader /dev/zero", 1},
                                       {"0 0 40 40 io-writer " + folder + "/[ab]", 2}});
    check_lines(report("io_pattern name=io-writer"), {{"40 * write 1 " + folder + "/[ab]", 2},
                                                      {"39 * lseek 0 1 " + folder + "/[ab]", 2}});
    check_lines(report("syscall_latency call=lseek"), {{"lseek 80 *s 100.0% *s *s *s *s", 1}});
  });
}

TEST_CASE("everyday scripts: the processes and signals of a shell") {
  const Stage stage;
  stage.write("job", R"(/bin/sh -c '/bin/echo "a b"; exit 3'
                        /bin/sh -c 'kill -KILL $$'
                        /bin/sh -c 'exec /missing'
                        kill -0 $$)");
  in_each_way(stage, "/bin/sh job", [&](const Report& report) {
    check_lines(report("execsnoop"), {{"* /bin/sh *", 4}, {"* /bin/echo a b", 1}});
    check_lines(report("execsnoop failed=1"), {{"* sh ENOENT /missing", 1}});
    check_lines(report("killsnoop"), {{"* sh SIGKILL process *", 1}, {"* sh 0 process * ok", 1}});
    const std::string tree = report("process_tree");
    check_lines(tree, {{"*s exited 0 /bin/sh job", 1},
                       {"*s killed - /bin/sh -c kill*", 1},
                       {"[1-9]* /bin/*", 5}});
    CHECK_MESSAGE(tree.find(" 3    /bin/sh -c /bin/echo") != std::string::npos, tree);
    CHECK_MESSAGE(tree.find(" 0      /bin/echo a b") != std::string::npos, tree);
    // Five processes of one thread each, from four forks, with five execs and five exits.
    check_lines(report("summary"), {{"*s 5 5 4 5 5 *", 1}});
  });
}

TEST_CASE("everyday scripts: connections shows the addresses that the program used") {
  const Stage stage({"sockets"});
  in_each_way(stage, "./sockets", [&](const Report& report) {
    const std::string shown = report("connections");
    std::istringstream said(read_file(stage.path() / "said"));
    for (std::string call, address, result; said >> call >> address >> result;) {
      result = call == "accept" ? "ok [0-9]*" : result.append(" -");
      check_lines(shown, {{fmt::format("* sockets {} * {} {}", call, result, address), 1}});
    }
    check_lines(shown, {{"* sockets *", 7}});
  });
}

TEST_CASE("everyday scripts: func_latency counts each call, and a recursion's time once") {
  SKIP_IF(bpf_obstacle());
  const Stage stage({"crunch"});
  const std::string report =
      report_of(stage, stage.run(traced("-o report -s func_latency", "./crunch 3")));
  check_lines(report, {{"3 *s mix*", 1}, {"27 *s descend*", 1}, {"1 *s main", 1}});
  // The rows are sorted by their totals, and descend's nine levels would add up to more than main.
  CHECK_MESSAGE(report.find(" main") < report.find(" descend"), report);
}

TEST_CASE("everyday scripts: a process among a probe's arguments has its user") {
  const Stage stage;
  for_each_back_end(stage, [](const BackEnd& back_end) {
    CHECK(back_end
              .trace("proc:::create { trace(args[0]->pr_uid == uid && args[0]->pr_gid == gid); }",
                     "/bin/sh -c '/bin/true; exit'")
              .out == "1");
  });
}

}  // namespace dtq::test
