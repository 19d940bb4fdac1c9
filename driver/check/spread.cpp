#include "driver/check/spread.h"

#include <boost/math/distributions/students_t.hpp>
#include <dtq/status.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace dtq::check {
namespace {

// One number in the runs of one side.
struct Sample {
  std::vector<Amount> values;
  std::size_t absences = 0;
  bool is_nowhere = false;

  Sample(std::span<const Snapshot> runs, const std::string& name, const Cell& cell) {
    for (const Snapshot& run : runs) {
      const std::optional<Amount> value = find_number(run, name, cell);
      absences += value ? 0 : 1;
      if (value || (run.contains(name) && run.at(name).measure.counts_from_zero())) {
        values.push_back(value.value_or(0));
      }
    }
    std::ranges::sort(values);
    is_nowhere = absences == runs.size();
  }

  bool varies() const { return !is_nowhere && (absences > 0 || values.front() != values.back()); }
};

struct Moments {
  double count;
  double mean = 0;
  double variance = 0;

  Moments(const Sample& sample, bool takes_logarithms)
      : count(static_cast<double>(sample.values.size())) {
    const auto scaled = [&](const Amount& value) {
      return takes_logarithms ? std::log(value.real()) : value.real();
    };
    for (const Amount& value : sample.values) {
      mean += scaled(value) / count;
    }
    for (const Amount& value : sample.values) {
      variance += std::pow(scaled(value) - mean, 2) / std::max(count - 1, 1.0);
    }
  }
};

// A single value is taken to vary as much as those of the other side do.
double margin_of(Moments one, Moments other, double error_rate) {
  if (one.count == 1) {
    std::swap(one, other);
  }
  const double first = one.variance / one.count;
  const double second = (other.count == 1 ? one.variance : other.variance) / other.count;
  if (first + second == 0) {
    return 0;
  }
  const double freedom =
      other.count == 1 ? one.count - 1
                       : std::pow(first + second, 2) / ((first * first / (one.count - 1)) +
                                                        (second * second / (other.count - 1)));
  return quantile(complement(boost::math::students_t(freedom), error_rate / 2)) *
         std::sqrt(first + second);
}

std::optional<Interval> interval_of(const Sample& before, const Sample& after, double error_rate) {
  const auto all_are = [&](auto test) {
    return std::ranges::all_of(before.values, test) && std::ranges::all_of(after.values, test);
  };
  // The squares of greater numbers would overflow.
  constexpr double greatest = 1e70;
  const bool is_in_all_or_none =
      (before.is_nowhere && after.absences == 0) || (after.is_nowhere && before.absences == 0);
  if ((!before.varies() && !after.varies()) || is_in_all_or_none ||
      !all_are([](const Amount& value) { return std::abs(value.real()) < greatest; })) {
    return std::nullopt;
  }
  if (before.values.empty() || after.values.empty() ||
      before.values.size() + after.values.size() == 2) {
    constexpr double endless = std::numeric_limits<double>::infinity();
    return Interval{-endless, endless, true};
  }
  const bool is_ratio = all_are([](const Amount& value) { return value > 0; });
  const Moments old_moments(before, is_ratio);
  const Moments new_moments(after, is_ratio);
  const double change = new_moments.mean - old_moments.mean;
  const double margin = margin_of(old_moments, new_moments, error_rate);
  return is_ratio
             ? Interval{100 * std::expm1(change - margin), 100 * std::expm1(change + margin), true}
             : Interval{change - margin, change + margin, false};
}

}  // namespace

void require_runs(std::size_t count) {
  if (count != 1 && (count < fewest_runs || count > most_runs)) {
    throw UsageError(fmt::format("--runs takes a number from {} to {}, such as 5, and not {}",
                                 fewest_runs, most_runs, count));
  }
}

Snapshot medians(std::span<const Snapshot> runs) {
  if (runs.size() == 1) {
    return runs[0];
  }
  Snapshot all = all_cells(runs);
  for (auto& [name, figures] : all) {
    for (auto entry = figures.values.begin(); entry != figures.values.end();) {
      const Sample sample(runs, name, entry->first);
      entry->second = sample.values[(sample.values.size() - 1) / 2];
      entry = 2 * sample.absences < runs.size() ? std::next(entry) : figures.values.erase(entry);
    }
  }
  return all;
}

Spread::Spread(std::span<const Snapshot> before, std::span<const Snapshot> after)
    : before_(before), after_(after) {
  if (before.size() + after.size() == 2) {
    return;
  }
  for (const auto& [name, figures] : all_cells(std::array{all_cells(before), all_cells(after)})) {
    for (const auto& [cell, value] : figures.values) {
      const bool varies = Sample(before, name, cell).varies() || Sample(after, name, cell).varies();
      varying_numbers_ += varies ? 1 : 0;
    }
  }
}

void Spread::weigh(const std::string& name, std::span<Change> changes) const {
  if (varying_numbers_ == 0) {
    return;
  }
  const double error_rate =
      (100 - confidence_percent) / 100.0 / static_cast<double>(varying_numbers_);
  for (Change& change : changes) {
    change.interval = interval_of(Sample(before_, name, change.cell),
                                  Sample(after_, name, change.cell), error_rate);
  }
}

}  // namespace dtq::check
