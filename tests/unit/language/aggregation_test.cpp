#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <set>

#include "runtime/base/real_order.h"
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

// From many different ones to many more than are kept exactly.
std::vector<Word> many_samples() {
  std::mt19937_64 random(*rc::gen::arbitrary<std::uint64_t>());
  std::vector<Word> samples(*rc::gen::element<std::size_t>(1024, 1025, 1500, 3000));
  const int shift = *rc::gen::element(0, 30, 50);
  for (Word& sample : samples) {
    sample = static_cast<Word>(random()) >> shift;
  }
  return samples;
}

// Of the samples, dealt out to two aggregations that are then merged.
Word merged_result(const Aggregator& aggregator, const std::vector<Word>& samples) {
  const AggregationSpec spec = {"@", {}, aggregator};
  MemoryBudget budget = {1 << 30};
  std::array parts = {Aggregation(spec, budget), Aggregation(spec, budget)};
  std::mt19937_64 random(*rc::gen::arbitrary<std::uint64_t>());
  const unsigned one_in = *rc::gen::element(1U, 2U, 20U);
  for (const Word sample : samples) {
    Aggregation& part = parts.at(random() % one_in == 0 ? 0 : 1);
    RC_ASSERT(part.add_sample(part.table().insert(&sample), sample));
  }
  RC_ASSERT(parts[0].merge(parts[1]));
  return static_cast<Word>(parts[0].unscaled_result(parts[0].table().value(0)));
}

Word at_rank(std::vector<Word> samples, Word thousandths) {
  std::ranges::sort(samples);
  return samples[std::max<std::size_t>(((samples.size() * thousandths) + 999) / 1000, 1) - 1];
}

TEST_CASE("percentile: exact for few values, then within 1%, however they are dealt out") {
  check_property(120, [] {
    const std::vector<Word> samples =
        *rc::gen::element(false, true) ? many_samples() : random_samples();
    const Word rank = *rc::gen::inRange<Word>(0, 1001);
    const Aggregator aggregator(AggregatingFunction::percentile, std::vector<Word>{rank, 1000});
    const Word result = merged_result(aggregator, samples);
    const auto exact = static_cast<long double>(at_rank(samples, rank));
    const bool is_few = std::set(samples.begin(), samples.end()).size() <= 1024;
    RC_ASSERT(std::abs(result - exact) <= (is_few ? 0 : std::abs(exact) / 100));
    RC_ASSERT(merged_result(aggregator, samples) == result);
  });
}

TEST_CASE("percentile: doubles of any size are within 1% too") {
  check_property(40, [] {
    std::vector<Word> samples = many_samples();
    const int exponent = *rc::gen::element(-500, -40, 0, 500);
    for (Word& sample : samples) {
      sample = ordered_of(std::ldexp(static_cast<double>(sample), exponent));
    }
    const Word rank = *rc::gen::inRange<Word>(0, 1001);
    const double result = real_of_ordered(merged_result(
        Aggregator(AggregatingFunction::percentile, std::vector<Word>{rank, 1000}, true), samples));
    const double exact = real_of_ordered(at_rank(samples, rank));
    RC_ASSERT(std::abs(result - exact) <= std::abs(exact) / 100);
  });
}

// Each sample comes with its opposite, but for three, so the true sum is known without rounding.
TEST_CASE("sums of doubles: nothing is lost, whatever the order and the spread") {
  check_property(200, [] {
    std::mt19937_64 random(*rc::gen::arbitrary<std::uint64_t>());
    const int spread = *rc::gen::element(1, 40, 90, 1000);
    const double rest =
        std::ldexp(static_cast<double>(random() % 1000), *rc::gen::inRange(-60, 60));
    std::vector<Word> samples(3, ordered_of(rest));
    for (int pairs = *rc::gen::inRange(0, 50); pairs > 0; --pairs) {
      const int exponent = static_cast<int>(random() % (2UL * spread)) - spread - 64;
      samples.push_back(ordered_of(std::ldexp(static_cast<double>(random()), exponent)));
      samples.push_back(-samples.back());
    }
    const auto result = [&](AggregatingFunction function) {
      std::ranges::shuffle(samples, random);
      return real_of_ordered(merged_result(Aggregator(function, {}, true), samples));
    };
    const auto count = static_cast<double>(samples.size());
    RC_ASSERT(result(AggregatingFunction::sum) == 3 * rest);
    RC_ASSERT(result(AggregatingFunction::avg) == 3 * rest / count);
    long double squares = 0;
    for (const Word sample : samples) {
      squares += std::pow(real_of_ordered(sample) - (3.0L * rest / count), 2);
    }
    const double deviation = result(AggregatingFunction::stddev);
    RC_ASSERT(std::abs(deviation - std::sqrt(squares / count)) <= deviation * 1e-15);
    RC_ASSERT(result(AggregatingFunction::stddev) == deviation);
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
