#include "driver/view/durations.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "driver/view/json_list.h"
#include "runtime/base/output/output_file.h"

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

void Durations::append_json(std::string& out) const {
  const Time min = std::min(min_, max_);
  append(out, R"({{"count":{},"total":{},"min":{},"max":{},)", count_, total_, min, max_);
  const std::map<int, std::uint64_t> steps(steps_.begin(), steps_.end());
  for (const std::uint64_t percent : {50, 90, 99}) {
    append(out, R"("p{}":{:.0f},)", percent,
           std::clamp(percentile(steps, count_, percent), static_cast<double>(min),
                      static_cast<double>(max_)));
  }
  std::map<int, std::uint64_t> bands;
  for (const auto& [step, members] : steps) {
    bands[step / steps_per_band] += members;
  }
  out += R"("bands":)";
  append_json_list(out, bands,
                   [&](const auto& band) { append(out, "[{},{}]", band.first, band.second); });
  out += '}';
}

}  // namespace dtq::view
