#include "runtime/engine/aggregations/percentile.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "runtime/engine/output/plain_values.h"
#include "tests/support/property.h"

namespace dtq::test {
namespace {

std::vector<Word> random_samples() {
  std::vector<Word> samples = *rc::gen::nonEmpty(rc::gen::arbitrary<std::vector<Word>>());
  for (Word& sample : samples) {
    sample >>= *rc::gen::element(0, 20, 45, 56);
  }
  return samples;
}

// Of the samples, dealt out to two aggregations that are then merged.
Word merged_result(const Aggregator& aggregator, const std::vector<Word>& samples) {
  const AggregationSpec spec = {"@", {}, aggregator};
  MemoryBudget budget = {1 << 30};
  std::array parts = {Aggregation(spec, budget), Aggregation(spec, budget)};
  for (const Word sample : samples) {
    Aggregation& part = parts.at(*rc::gen::arbitrary<bool>() ? 0 : 1);
    RC_ASSERT(part.add_sample(part.table().insert(&sample), sample));
  }
  RC_ASSERT(parts[0].merge(parts[1]));
  return static_cast<Word>(parts[0].result(parts[0].table().value(0)));
}

TEST_CASE("percentile: merged parts are within 1% of the sorted samples' value") {
  check_property(300, [] {
    std::vector<Word> samples = random_samples();
    const Word rank = *rc::gen::inRange<Word>(0, 1001);
    const Word result = merged_result(
        Aggregator(AggregatingFunction::percentile, std::vector<Word>{rank, 1000}), samples);
    std::ranges::sort(samples);
    const std::size_t place = ((samples.size() * rank) + 999) / 1000;
    const auto exact = static_cast<long double>(samples[std::max<std::size_t>(place, 1) - 1]);
    RC_ASSERT(std::abs(result - exact) <= std::abs(exact) / 100);
  });
}

TEST_CASE("distinct: merged parts count each value once") {
  check_property(100, [] {
    const std::vector<Word> samples = random_samples();
    const Word result =
        merged_result(Aggregator(AggregatingFunction::distinct, std::vector<Word>{0}), samples);
    RC_ASSERT(result == std::ssize(std::set(samples.begin(), samples.end())));
  });
}

TEST_CASE("histograms: a value lies within the bounds of its bin") {
  const Aggregator aggregator(AggregatingFunction::llquantize, std::vector<Word>{10, 1, 4, 20});
  const AggregationSpec spec = {"@", {}, aggregator};
  check_property(300, [&] {
    const Word sample = *rc::gen::arbitrary<Word>() >> *rc::gen::element(0, 46, 54, 59);
    MemoryBudget budget = {1 << 30};
    Aggregation aggregation(spec, budget);
    aggregation.table().insert(&sample)[aggregator.find_bucket(sample)] = 1;
    const Bin bin = plain_aggregation(aggregation, {}, StringPool()).rows.at(0).bins.at(0);
    RC_ASSERT(bin.low <= sample && sample <= bin.high);
  });
}

}  // namespace
}  // namespace dtq::test
