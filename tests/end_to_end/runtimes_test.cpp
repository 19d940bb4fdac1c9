// The names of the code that Node and Java generate.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <csignal>

#include "tests/support/back_ends.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

constexpr std::string_view folded = "--format folded -n 'profile-997 { @[ustack()] = count(); }'";
constexpr std::string_view java_flags =
    "-XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit";

// Each program writes its pid to a file, by which its map is removed.
struct Runtime : Stage {
  Runtime() = default;
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime() { run("test ! -s pid || rm -f /tmp/perf-$(cat pid).map"); }

  // With its own pids, and its own /tmp, in which it runs.
  static std::string contained(std::string_view command) {
    return fmt::format(
        "unshare --mount --pid --fork --mount-proc sh -c "
        "'mount -t tmpfs tmp /tmp && cp ?pp.* /tmp && cd /tmp && exec {}'",
        command);
  }
  static std::optional<std::string> container_obstacle() {
    return obstacle_unless("unshare --mount --pid --fork --mount-proc true");
  }

  Outcome trace(std::string_view flags, std::string_view command) const {
    return run(fmt::format("dtq {} -c {}", flags, shell_quoted(command)));
  }
};

TEST_CASE_FIXTURE(Runtime, "runtimes: Node's functions are named as it compiles them") {
  SKIP_IF(obstacle_unless("command -v node"));
  SKIP_IF(ptrace_obstacle());
  SKIP_IF(perf_obstacle());
  write("app.js", R"(
    require('fs').writeFileSync('pid', String(process.pid));
    const spin = name => eval(`(function ${name}() {
      const until = process.cpuUsage().user + 150000;
      let sum = 0;
      while (process.cpuUsage().user < until) for (let i = 0; i < 1e5; i++) sum += i % 7;
      return sum;
    })`)();
    spin('early');
    setTimeout(() => spin('late'), 100);)");
  const std::string node = "node --perf-basic-prof --interpreted-frames-native-stack app.js";
  const auto check_named = [](const Outcome& outcome) {
    CHECK(contains(outcome.out, "early "));
    CHECK(contains(outcome.out, "late "));
    CHECK(contains(outcome.out, ";[jit]`"));
    CHECK(!contains(outcome.err, "no names;"));
  };
  SUBCASE("live") {
    check_named(trace(folded, node));
  }
  SUBCASE("in a container") {
    SKIP_IF(container_obstacle());
    check_named(trace(folded, contained(node)));
  }
  SUBCASE("in perf.data") {
    SKIP_IF(obstacle_unless("command -v perf"));
    check_named(run(fmt::format(
        "{} perf record -q -N -o perf.data -e cpu-clock:u -F 997 -g {} && dtq -r perf.data {}",
        root_obstacle() ? "" : "unshare -m", node, folded)));
  }
  SUBCASE("but only with its flag") {
    CHECK(contains(trace(folded, "node app.js").err, "run node with --perf-basic-prof"));
  }
}

TEST_CASE_FIXTURE(Runtime, "runtimes: Java's methods are named when it exits") {
  SKIP_IF(obstacle_unless("command -v java && command -v javac"));
  SKIP_IF(ptrace_obstacle());
  SKIP_IF(perf_obstacle());
  // It is compiled once, since that takes longer than to run it.
  static const std::string compiled = [&] {
    write("App.java", R"(
      public class App {
        static long sum;
        static void spin() { for (int i = 0; i < 10000; i++) sum += i % 7; }
        public static void main(String[] arguments) throws Exception {
          try (var file = new java.io.FileWriter("pid")) {
            file.write(Long.toString(ProcessHandle.current().pid()));
          }
          for (int i = 0; i < 10000; i++) spin();
          System.err.println("spun");
          if (arguments.length > 0) {
            new java.io.File("spun").createNewFile();
            Thread.sleep(60000);
          }
        }
      })");
    REQUIRE(run("javac -J-XX:TieredStopAtLevel=1 App.java").status == 0);
    return read_file(path() / "App.class");
  }();
  write("App.class", compiled);
  const std::string plain = "java -XX:TieredStopAtLevel=1 -XX:-UsePerfData -cp .";
  const std::string java = fmt::format("{} {} App", plain, java_flags);
  const auto check_named = [](const Outcome& outcome) {
    CHECK(contains(outcome.out, "App.spin()"));
    CHECK(!contains(outcome.err, "no names"));
  };
  SUBCASE("live") {
    const Outcome outcome = trace(folded, java);
    check_named(outcome);
    CHECK(contains(outcome.out, "`JavaMain;"));
  }
  SUBCASE("in a container, by address") {
    SKIP_IF(container_obstacle());
    const Outcome outcome =
        trace("-n 'profile-997 /arg1/ { @[ufunc(arg1)] = count(); }'", contained(java));
    check_named(outcome);
    CHECK(contains(outcome.out, "libjvm.so`"));
  }
  SUBCASE("in a recording that is interrupted") {
    Process recorder(
        fmt::format("exec dtq record -o app.dtq --stacks --samples 997 -c '{} wait'", java),
        path());
    run("until test -e spun; do sleep 0.05; done");
    recorder.signal(SIGINT);
    CHECK(!contains(recorder.wait().err, "no names"));
    check_named(run(fmt::format("dtq -r app.dtq {}", folded)));
  }
  SUBCASE("which is too late for a script that prints as it goes") {
    CHECK(
        contains(trace("-n 'profile-997 { ustack(1); }'", java).err, "jcmd PID Compiler.perfmap"));
  }
  SUBCASE("but only with its flags") {
    CHECK(contains(trace(folded, plain + " App").err, java_flags));
  }
}

}  // namespace
}  // namespace dtq::test
