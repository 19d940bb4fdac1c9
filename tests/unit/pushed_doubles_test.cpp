#include <doctest/doctest.h>
#include <dtq/dtq.h>

namespace dtq::test {
namespace {

TEST_CASE("library: a pushed double may be given as an integer, but not the reverse") {
  using Type = PushedProbe::Type;
  Query query(Events::pushed({{"request", {{"ms", Type::real}, {"bytes", Type::int64}}}}));
  query.compile({.text = "event::: { @ms = sum(args->ms); @raw = sum(present(arg0)); }"});
  query.push({0, 1, {12.5, 1}});
  query.push({0, 2, {-3, 1}});
  CHECK_THROWS_AS(query.push({0, 3, {1.0, 1.5}}), Error);
  CHECK_THROWS_AS(query.push({0, 3, {"1.5", 1}}), Error);
  const Result result = query.run();
  CHECK(result.aggregations.at(0).rows.at(0).real == 9.5);
  CHECK(result.aggregations.at(1).rows.at(0).value == 0);
}

}  // namespace
}  // namespace dtq::test
