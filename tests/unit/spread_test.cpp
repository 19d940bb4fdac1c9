#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "driver/check/baseline.h"

namespace dtq::check {
namespace {

std::vector<Snapshot> five_runs(std::string_view function, std::string_view lines) {
  return parse_baseline("file", fmt::format("dtq baseline 4\nruns 5\n@a: {}\n{}", function, lines))
      .runs;
}

Finding judge(std::string_view function, std::string_view before, std::string_view after,
              const std::string& tolerance = "") {
  Tolerances tolerances;
  if (!tolerance.empty()) {
    tolerances.add(tolerance);
  }
  return compare_with_baseline("file", five_runs(function, before), five_runs(function, after),
                               tolerances)
      .at(0);
}

TEST_CASE("spread: the interval is Welch's") {
  // Each side has a variance of 2.5, so the standard error is 1, and t for 8 degrees is 3.355.
  CHECK(judge("sum", "@a = 0 1 2 3 4", "@a = 10 11 12 13 14").details ==
        std::vector<std::string>{
            "@a grew from 2 to 12 (+10, +500.0%); 99% interval: +6.645 to +13.36"});
  // The same in powers of two: 2 to the power of 1 - 3.355, and of 1 + 3.355.
  const Finding noisy = judge("sum", "@a = 1 2 4 8 16", "@a = 2 4 8 16 32");
  CHECK(!noisy.has_failed());
  CHECK(noisy.details.at(0).ends_with("99% interval: -80.5% to +1946.9%"));
}

TEST_CASE("spread: a number that never varies is held exactly, and one that does to 10%") {
  CHECK(judge("count", "@a = 1000", "@a = 1001").has_failed());
  const std::string_view before = "@a = 1000 1001 1002 1001 1000";
  CHECK(!judge("avg", before, "@a = 1090 1091 1092 1091 1090").has_failed());
  CHECK(judge("avg", before, "@a = 1090 1091 1092 1091 1090", "5%").has_failed());
  CHECK(judge("avg", before, "@a = 1120 1121 1122 1121 1120").has_failed());
  CHECK(!judge("avg", before, "@a = 500 501 502 501 500", "+10%").has_failed());
}

TEST_CASE("spread: a key fails if all the runs of one side have it and none of the other") {
  for (const std::string_view function : {"count", "max"}) {
    CHECK(judge(function, "@a[1] = 1", "@a[1] = 1\n@a[2] = 100 3 900 20 5").has_failed());
    CHECK(judge(function, "@a[1] = 1\n@a[2] = 100 3 900 20 5", "@a[1] = 1").has_failed());
    CHECK(!judge(function, "@a[1] = 1", "@a[1] = 1\n@a[2] = 1 - 1 - 1").has_failed());
    CHECK(!judge(function, "@a[1] = 1\n@a[2] = 1 - 1 - 1", "@a[1] = 1").has_failed());
  }
}

TEST_CASE("spread: many noisy keys seldom fail together, and a slowdown of one is found") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::normal_distribution<double> noise;
  const auto runs = [&](double slowdown) {
    std::vector<Snapshot> all(5, {{"a", {{"avg"}}}});
    for (Snapshot& run : all) {
      run["a"].values[{{"steady"}}] = 1000 * slowdown * std::exp(0.02 * noise(random));
      for (std::int64_t key = 0; key < 20; ++key) {
        run["a"].values[{{key}}] = 1000 * std::exp(0.5 * noise(random));
      }
    }
    return all;
  };
  int false_alarms = 0;
  int catches = 0;
  for (int i = 0; i < 80; ++i) {
    const std::vector<Snapshot> before = runs(1);
    false_alarms += compare_with_baseline("file", before, runs(1), {})[0].has_failed() ? 1 : 0;
    catches += compare_with_baseline("file", before, runs(1.3), {})[0].has_failed() ? 1 : 0;
  }
  CHECK(false_alarms <= 2);
  CHECK(catches >= 76);
}

}  // namespace
}  // namespace dtq::check
