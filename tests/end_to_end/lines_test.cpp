// Files and lines, from capture to output.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/support/back_ends.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

// Its C library is linked in, and so has no lines on any machine.
struct Shop : Stage {
  Shop() {
    write("inlined.cpp", read_file(source_path("tests/programs/lines/inlined.cpp")));
    const Outcome built =
        run("g++ -g -O2 -static -Wl,--build-id -fdebug-prefix-map=$(pwd)=/src inlined.cpp -o app");
    REQUIRE_MESSAGE(built.status == 0, built.err);
  }

  std::string output_of(const std::string& command) const {
    const Outcome outcome = run(command);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(!contains(outcome.err, "lines"));
    return outcome.out;
  }
};

constexpr std::string_view callers =
    ";app`main at /src/inlined.cpp:35;"
    "app`shop::Cart::check_out(int) const [inlined] at /src/inlined.cpp:25;"
    "app`shop::charge(int) [inlined] at /src/inlined.cpp:19;app`pay(int) at /src/inlined.cpp:1";

TEST_CASE_FIXTURE(Shop, "lines: a live script has the lines of frames") {
  for_each_back_end(*this, [](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(R"(
      syscall::getppid:entry /execname == "app"/ {
        printf("%A %A %A %d\n", uline(ucaller), ufunc(ucaller), umod(ucaller), ustackdepth);
      })",
                                           "sh -c 'exec ./app >/dev/null'");
    CHECK(outcome.out ==
          "/src/inlined.cpp:20 app`shop::charge(int) app 7\n"
          "/src/inlined.cpp:26 app`shop::Cart::check_out(int) const app 6\n");
  });
}

TEST_CASE_FIXTURE(Shop, "lines: samples have them, and a recording keeps them") {
  const std::string stacks = " -n 'profile-997 { @[ustack()] = count(); }' --format ";
  const std::string hottest =
      " -q -n 'profile-997 /arg1/ { @[uline(arg1)] = count(); } END { trunc(@, 1); }'";
  SKIP_IF(perf_obstacle());
  SUBCASE("from perf.data") {
    SKIP_IF(obstacle_unless("command -v perf"));
    output_of(
        fmt::format("{} perf record -q -N -o perf.data -e cpu-clock:u -F 997 --call-graph "
                    "dwarf,2048 ./app 3 2 1",
                    root_obstacle() ? "" : "unshare -m"));
    CHECK(contains(output_of("dtq -r perf.data -x lines" + stacks + "folded"), callers));
    CHECK(contains(output_of("dtq -r perf.data" + hottest), "/src/inlined.cpp:1"));
    CHECK(contains(output_of("dtq -r perf.data" + stacks + "folded"), ";app`main;app`pay(int) "));
    output_of("dtq record -o plain.dtq -r perf.data");
    CHECK(contains(run("dtq -r plain.dtq" + hottest).err, "record with `dtq record -x lines`"));
    output_of("dtq record -o kept.dtq -x lines -r perf.data");
  }
  SUBCASE("live") {
    SKIP_IF(ptrace_obstacle());
    output_of("dtq record -o kept.dtq -x lines --stacks --samples 997 -c './app 3 2 1'");
  }
  if (!std::filesystem::exists(path() / "kept.dtq")) {
    return;  // skipped
  }
  std::filesystem::remove(path() / "app");
  CHECK(contains(output_of("dtq -r kept.dtq" + hottest), "/src/inlined.cpp:1"));
  CHECK(contains(output_of("dtq -r kept.dtq" + stacks + "folded"), callers));
  CHECK(contains(output_of("dtq -r kept.dtq" + stacks + "json"),
                 R"("app`shop::charge(int) [inlined] at /src/inlined.cpp:19")"));
  CHECK(contains(output_of("dtq -r kept.dtq" + stacks + "svg"), "inlined.cpp:19"));
}

TEST_CASE_FIXTURE(Shop, "lines: debuginfod's cache has the debug file, and the program") {
  SKIP_IF(perf_obstacle());
  SKIP_IF(obstacle_unless("command -v perf"));
  output_of(fmt::format(R"(
    kept=.cache/debuginfod_client/$(readelf -n app | sed -n 's/.*Build ID: //p') && mkdir -p $kept &&
    objcopy --only-keep-debug app $kept/debuginfo && strip app &&
    {} perf record -q -N -o perf.data -e cpu-clock:u -F 997 --call-graph dwarf,2048 ./app 3 2 1 &&
    mv app $kept/executable)",
                        root_obstacle() ? "" : "unshare -m"));
  for (const std::string where : {"HOME=$PWD", "XDG_CACHE_HOME=$PWD/.cache",
                                  "DEBUGINFOD_CACHE_PATH=.cache/debuginfod_client"}) {
    CHECK(
        contains(output_of("export HOME=/nowhere XDG_CACHE_HOME= DEBUGINFOD_CACHE_PATH= " + where +
                           "; dtq -r perf.data -x lines --format folded "
                           "-n 'profile-997 { @[ustack()] = count(); }'"),
                 callers));
  }
}

TEST_CASE("lines: a trace that cannot have them says so") {
  const Outcome outcome = run("dtq -x lines -n 'profile-* { @[ustack()] = count(); }' -r " +
                              source_path("tests/cases/stack_formats/old.perf_script"));
  CHECK(contains(outcome.err, "its frames have no lines"));
}

}  // namespace
}  // namespace dtq::test
