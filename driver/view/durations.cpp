#include "driver/view/durations.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace dtq::view {
namespace {

constexpr int steps_per_band = 8;
constexpr double steps_per_octave = steps_per_band * Durations::bands_per_octave;

// Apart from 1, so that a percentile can be 0.
constexpr int step_of_zero = -1;

double middle_of(int step) {
  return step == step_of_zero ? 0 : std::exp2((step + 0.5) / steps_per_octave);
}

// By nearest rank.
double percentile(const std::map<int, std::uint64_t>& steps, std::uint64_t count,
                  std::uint64_t percent) {
  std::uint64_t seen = 0;
  for (const auto& [step, members] : steps) {
    seen += members;
    if (seen * 100 >= count * percent) {
      return middle_of(step);
    }
  }
  return 0;
}

}  // namespace

int Durations::add(Time duration) {
  const auto length = static_cast<double>(duration);
  ++count_;
  total_ += length;
  min_ = std::min(min_, duration);
  max_ = std::max(max_, duration);
  const int step =
      duration == 0 ? step_of_zero : static_cast<int>(std::log2(length) * steps_per_octave);
  ++steps_[step];
  return step / steps_per_band;
}

void Durations::write_json(Json& json) const {
  const Time min = std::min(min_, max_);
  json.begin({{"count", count_}, {"total", total_}, {"min", min}, {"max", max_}});
  const std::map<int, std::uint64_t> steps(steps_.begin(), steps_.end());
  for (const std::uint64_t percent : {50, 90, 99}) {
    const double value = std::clamp(percentile(steps, count_, percent), static_cast<double>(min),
                                    static_cast<double>(max_));
    json.add({{fmt::format("p{}", percent), std::nearbyint(value)}});
  }
  std::map<int, std::uint64_t> bands;
  for (const auto& [step, members] : steps) {
    bands[step / steps_per_band] += members;
  }
  const auto write_band = [&](const auto& band) { json.tuple({band.first, band.second}); };
  json.add({{"bands", json.each(bands, write_band)}});
  json.end();
}

}  // namespace dtq::view
