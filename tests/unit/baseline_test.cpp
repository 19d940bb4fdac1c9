#include "driver/check/baseline.h"

#include <doctest/doctest.h>

#include <bit>
#include <limits>

#include "driver/check/baseline_file.h"
#include "runtime/base/error.h"
#include "tests/support/property.h"

namespace dtq::check {
namespace {

using Limits = std::numeric_limits<std::int64_t>;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double any_real() {
  return *rc::gen::element(std::bit_cast<double>(*rc::gen::arbitrary<std::uint64_t>()), 0.1, -3.0,
                           1e300, 5e-324, infinity, -infinity, not_a_number);
}

Value any_key() {
  switch (*rc::gen::inRange(0, 5)) {
    case 4:
      return any_real();
    case 0:
      return *rc::gen::arbitrary<std::int64_t>();
    case 1:
      return *rc::gen::arbitrary<std::uint64_t>() | (std::uint64_t{1} << 63);
    case 2:
      return *rc::gen::arbitrary<std::string>() + *rc::gen::element("", "\\", "\"", "\\n", "] = 1");
    default:
      return Stack{{*rc::gen::arbitrary<std::string>(), "}"}};
  }
}

TEST_CASE("baseline: any keys and buckets are read as they were written") {
  test::check_property(200, [] {
    Snapshot snapshot = {{"", {{"sum"}}},
                         {"sizes", {{"lquantize"}}},
                         {"reals", {{"quantize"}}},
                         {"calls.TOTAL", {{"column"}}},
                         {"all \"calls\".ON CPU", {{"column"}}}};
    for (int i = 0; i < 3; ++i) {
      const Bounds bucket = {*rc::gen::element<std::int64_t>(Limits::min(), -4, 0),
                             *rc::gen::element<std::int64_t>(0, 7, Limits::max())};
      snapshot[""].values[{{any_key(), any_key()}}] = *rc::gen::arbitrary<std::int64_t>();
      snapshot["sizes"].values[{{any_key()}, bucket}] = i;
      snapshot["reals"].values[{{}, Bounds{any_real(), any_real()}}] = i;
      snapshot["calls.TOTAL"].values[{{any_key()}}] = any_real();
      snapshot["all \"calls\".ON CPU"].values[{{}}] = i;
    }
    RC_ASSERT(parse_baseline("file", baseline_text({"log", {snapshot}})).runs[0] == snapshot);
    std::vector<Snapshot> runs = {snapshot, snapshot, snapshot};
    runs[0][""].values.erase(runs[0][""].values.begin());
    runs[1]["calls.TOTAL"].values.begin()->second = any_real();
    RC_ASSERT(parse_baseline("file", baseline_text({"log", runs})).runs == runs);
  });
}

TEST_CASE("baseline: the text depends on neither the order nor the types of the keys") {
  const std::vector<AggregationResult> result = {
      {"b", "count", false, {{{std::uint64_t{10}}, 1, {}}, {{std::uint64_t{9}}, 2, {}}}},
      {"empty", "count", false, {}},
      {"a", "max", false, {{{}, -3, {}}}}};
  const std::string text =
      "dtq baseline 2\nsource \"strace log\"\n\n@a: max\n@a = -3\n\n@b: count\n@b[9] = 2\n@b[10] = "
      "1\n";
  CHECK(baseline_text({"strace log", {take_snapshot(result)}}) == text);
  CHECK(parse_baseline("file", text).source == "strace log");
  CHECK(parse_baseline("file", text).runs[0].at("b") == take_snapshot(result).at("b"));
}

TEST_CASE("baseline: an editor's mark, line ends and blanks do not matter") {
  CHECK(parse_baseline("file", "\357\273\277dtq baseline 1\r\n\r\n@a: sum\r\n @a[ 1,\"x\" ]=2 ")
            .runs[0] ==
        parse_baseline("file", "dtq baseline 1\n@a: sum\n@a[1, \"x\"] = 2\n").runs[0]);
}

std::string complaint(const std::string& text) {
  try {
    parse_baseline("file", text);
  } catch (const Error& error) {
    const std::string message = error.what();
    return message.substr(0, message.find(';'));
  }
  return "";
}

TEST_CASE("baseline: a faulty file is refused with its line") {
  const std::string start = "dtq baseline 1\n@a: sum\n";
  CHECK(complaint("") == "file is no baseline: it does not begin with `dtq baseline 2`");
  CHECK(complaint("dtq baseline 5\n") ==
        "file is a baseline of version 5, and this dtq reads up to version 4");
  CHECK(complaint("dtq baseline 4\nruns 3\n@a: sum\n@a = 1 2\n")
            .starts_with("file:4: expected a number for each run"));
  CHECK(complaint("dtq baseline 4\nruns 0\n").starts_with("file:2: expected a number of runs"));
  CHECK(complaint(start + "<<<<<<< HEAD") == "file:3: a merge has left a conflict here");
  CHECK(complaint(start + "@a = 1\n@a = 2") == "file:4: an earlier line has the same keys");
  CHECK(complaint(start + "@b = 1") == "file:3: no earlier line gives this aggregation's function");
  CHECK(complaint(start + "@a[\"x] = 1") == "file:3: a string has no end");
  CHECK(complaint(start + "@a[\"\\xzz\"] = 1") == "file:3: a string has an unknown escape");
  CHECK(complaint(start + "@a = 1 5") == "file:3: expected the end of the line");
  CHECK(complaint(start + "@a = 1.5x") == "file:3: expected a number");
  CHECK(complaint("dtq baseline 3\ncalls: column") == "file:2: expected `@` or a table's column");
  CHECK(complaint(start + "@a = 18446744073709551616") ==
        "file:3: expected an integer of up to 64 bits");
}

bool admits(std::string_view amount, std::optional<Amount> before, std::optional<Amount> after,
            bool counts_from_zero = true) {
  Tolerances tolerances;
  tolerances.add(amount);
  return tolerances["a"].admits({{}, before, after}, counts_from_zero);
}

TEST_CASE("baseline: a tolerance includes its bounds") {
  CHECK(admits("10%", 100, 110));
  CHECK(!admits("10%", 100, 111));
  CHECK(admits("10%", -100, -110));
  CHECK(!admits("10%", 100, 89));
  CHECK(admits("0.1%", 1000, 1001));
  CHECK(!admits("0.1%", 999, 1000));
  CHECK(admits("@a=2ms", 0, 2'000'000));
  CHECK(!admits("@a=2ms", 0, 2'000'001));
  CHECK(!admits("@b=5", 1, 2));
  CHECK(!admits("199%", Limits::min(), Limits::max()));
  CHECK(admits("200%", Limits::min(), Limits::max()));
  CHECK(admits("+0", 100, 1));
  CHECK(!admits("+0", 100, 101));
}

TEST_CASE("baseline: a tolerance holds for doubles, and none hides NaN or an infinity") {
  CHECK(admits("10%", 1.0, 1.1));
  CHECK(!admits("10%", 1.0, 1.1000001));
  CHECK(admits("0.1", 0.7, 0.8));
  CHECK(admits("0.5", 3, 3.5));
  CHECK(!admits("0.5", 3, 4));
  CHECK(!admits("0", 0.3, 0.1 + 0.2));
  CHECK(admits("0", 3, 3.0));
  CHECK(admits("0", not_a_number, not_a_number));
  CHECK(admits("0", infinity, infinity));
  CHECK(!admits("+100%", 1.0, not_a_number));
  CHECK(!admits("+100%", not_a_number, 1.0));
  CHECK(!admits("100%", infinity, 1.0));
  CHECK(admits("+0", infinity, 1.0));
}

TEST_CASE("baseline: a key may come or go only where its absence means 0") {
  CHECK(admits("2", {}, 2));
  CHECK(admits("2", 2, {}));
  CHECK(!admits("2", {}, 3));
  CHECK(!admits("2", {}, 2, false));
  CHECK(!admits("0", {}, 0));
  CHECK(!admits("500%", {}, 1));
  CHECK(admits("+1%", 100, {}, false));
  CHECK(!admits("+1%", {}, -1));
}

TEST_CASE("baseline: what is no tolerance is refused") {
  for (const char* text :
       {"", "%", "-1", "-1.5", "inf", "1e3", "5hz", "@a=", "@a", "1.00001%", "1..%"}) {
    CAPTURE(std::string(text));
    CHECK_THROWS_AS(Tolerances().add(text), Error);
  }
}

TEST_CASE("baseline: no tolerance hides an aggregation that is gone or of another kind") {
  const auto before =
      parse_baseline("file", "dtq baseline 1\n@a: sum\n@a = 1\n@b: sum\n@b = 1").runs;
  const auto after = parse_baseline("file", "dtq baseline 1\n@a: max\n@a = 1").runs;
  Tolerances tolerances;
  tolerances.add("+100");
  const std::vector<Finding> findings = compare_with_baseline("file", before, after, tolerances);
  REQUIRE(findings.size() == 2);
  CHECK(findings[0].summary == "@a is a max(), and in the baseline a sum()");
  CHECK(findings[1].summary == "@b went away: the script does not have it");
}

}  // namespace
}  // namespace dtq::check
