// --runs. The "times" are sizes of writes, which the commands take from a list.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/support/live.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

struct Bench {
  Bench() {
    stage.write("next", R"(read -r size rest < "$1"; echo "$rest" > "$1"; echo "$1" >> order
                           [ "$size" != fail ] && exec dd if=/dev/zero of=/dev/null bs="$size" count=1 status=none)");
    stage.write("sizes.d", R"(#pragma D option quiet
        syscall::write:entry /execname == "dd"/ { @size = max(arg2); assert(arg2 != 666); }
        proc:::exit {})");
  }

  Outcome check(std::string_view sizes, std::string_view flags = "") const {
    return stage.run_unprivileged(fmt::format(
        "echo {} > list; dtq check -s sizes.d -c 'sh next list' --baseline kept --runs 5 {}", sizes,
        flags));
  }

  Stage stage;
};

TEST_CASE("runs: a check fails only for a change that stands out") {
  SKIP_IF(ptrace_obstacle());
  const Bench bench;
  REQUIRE(bench.check("1000 1040 960 1020 980", "--update-baseline").status == 0);
  CHECK(read_file(bench.stage.path() / "kept")
            .ends_with("\nruns 5\n\n@size: max\n@size = 1000 1040 960 1020 980\n"));

  const Outcome noisy = bench.check("1000 3000 1200 990 1300");
  CHECK(noisy.status == 0);
  CHECK(contains(noisy.err, "@size grew from 1000 to 1200 (+200, +20.0%); 99% interval: -"));
  CHECK(contains(noisy.out, "1300"));
  CHECK(!contains(noisy.out, "3000"));

  const Outcome slower = bench.check("1300 1350 1250 1320 1280", "--format json");
  CHECK(slower.status == 3);
  CHECK(contains(slower.out, R"("old":1000,"new":1300,"interval_percent":[21.)"));
}

TEST_CASE("runs: what goes wrong in any run counts, and that run is saved") {
  SKIP_IF(ptrace_obstacle());
  const Bench bench;
  REQUIRE(bench.check("1000 1040 960 1020 980", "--update-baseline").status == 0);
  const Outcome asserted = bench.check("1000 666 1000 1000 1000", "--save run.dtq");
  CHECK(asserted.status == 3);
  CHECK(contains(asserted.err, "assertion `arg2 != 666` failed"));
  CHECK(contains(bench.stage.run("dtq -s sizes.d -r run.dtq").out, "666"));

  const Outcome broken = bench.check("1 fail 1 1 1", "--update-baseline");
  CHECK(broken.status == 5);
  CHECK(contains(broken.err, "the check ended after run 2 of 5"));
  CHECK(contains(read_file(bench.stage.path() / "kept"), "1040"));
  CHECK(bench.check("1", "--runs 2").status == 2);
  CHECK(bench.stage.run("dtq check -s sizes.d -r run.dtq --runs 5").status == 2);
}

TEST_CASE("runs: the commands of a diff take turns") {
  SKIP_IF(ptrace_obstacle());
  const Bench bench;
  const auto diff = [&](std::string_view sizes, std::string_view flags) {
    return bench.stage.run_unprivileged(
        fmt::format("echo 100 101 99 > a; echo {} > b; : > order; "
                    "dtq diff -s sizes.d -c 'sh next a' -c 'sh next b' --runs 3 {}",
                    sizes, flags));
  };
  CHECK(contains(diff("200 202 198", "--changed").out, "+100.0%  +92.6% to +107.7%\n"));
  CHECK(read_file(bench.stage.path() / "order") == "a\nb\na\nb\na\nb\n");
  CHECK(contains(diff("90 130 120", "").out, "(noise)"));
  CHECK(diff("90 130 120", "--changed").out.empty());
  CHECK(diff("90 130 120", "--format csv").out.ends_with(",percent,1\n"));
  CHECK(diff("90 fail 120", "").status == 5);
}

}  // namespace
}  // namespace dtq::test
