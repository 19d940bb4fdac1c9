#include "driver/view/history.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace dtq::view {
namespace {

constexpr std::size_t most_moments = 2'000;
constexpr std::size_t most_readings_held = 100'000;
constexpr std::size_t most_keys_held = 5'000;
constexpr std::uint32_t most_keys_shown = 12;
// Histograms add up, so there the keys that have no room go under this one.
constexpr const char* further_keys = "(further keys)";

}  // namespace

void History::add(Time time, const std::string& key, Reading reading) {
  const bool has_room = keys_.size() < most_keys_held || keys_.contains(key);
  has_more_keys_ |= !has_room;
  if (!has_room && !is_histogram_) {
    return;
  }
  if (moments_.empty() || moments_.back().time != time) {
    if (moments_.size() > 2 * most_moments || readings_ > 2 * most_readings_held) {
      thin(most_readings_held);
    }
    moments_.push_back({moments_seen_++, time});
  }
  if (!std::isfinite(reading.value)) {
    return;
  }
  has_real_buckets_ |= reading.bucket.low.is_real();
  const Key fresh = {static_cast<std::uint32_t>(keys_.size())};
  Key& known = keys_.try_emplace(has_room ? key : further_keys, fresh).first->second;

  known.weight += std::abs(reading.value);
  reading.key = known.id;
  moments_.back().readings.push_back(reading);
  ++readings_;
}

double History::peak_of(const Moment& moment) const {
  double peak = std::numeric_limits<double>::lowest();
  for (const Reading& reading : moment.readings) {
    peak = std::max(peak, is_histogram_ ? reading.bucket.low.real() : reading.value);
  }
  return peak;
}

void History::thin(std::size_t most_readings) {
  keep_peaks();
  while (moments_.size() > most_moments || (readings_ > most_readings && moments_.size() > 1)) {
    stride_ *= 2;
    keep_peaks();
  }
}

void History::keep_peaks() {
  std::vector<Moment> kept;
  for (Moment& moment : moments_) {
    if (kept.empty() || kept.back().serial / stride_ != moment.serial / stride_) {
      kept.push_back(std::move(moment));
    } else if (peak_of(moment) > peak_of(kept.back())) {
      kept.back() = std::move(moment);
    }
  }
  moments_ = std::move(kept);
  readings_ = 0;
  for (const Moment& moment : moments_) {
    readings_ += moment.readings.size();
  }
}

void History::gather_further_keys(std::vector<Reading>& readings) const {
  std::map<Bounds, Reading> buckets;
  std::erase_if(readings, [&](const Reading& reading) {
    if (reading.key == most_keys_shown && is_histogram_) {
      const auto [bucket, is_new] = buckets.try_emplace(reading.bucket, reading);
      bucket->second.value += is_new ? 0 : reading.value;
    }
    return reading.key == most_keys_shown;
  });
  for (const auto& [bounds, reading] : buckets) {
    readings.push_back(reading);
  }
}

// Numbers them from the heaviest.
std::vector<std::string> History::keep_heaviest_keys() {
  std::vector<std::pair<double, std::string>> order;
  order.reserve(keys_.size());
  for (const auto& [name, key] : keys_) {
    order.emplace_back(name == further_keys ? 1 : -key.weight, name);
  }
  std::ranges::sort(order);
  std::vector<std::string> names;
  std::vector<std::uint32_t> places(keys_.size(), most_keys_shown);
  for (std::size_t i = 0; i < std::min<std::size_t>(order.size(), most_keys_shown); ++i) {
    places[keys_.at(order[i].second).id] = static_cast<std::uint32_t>(i);
    names.push_back(order[i].second);
  }
  for (Moment& moment : moments_) {
    for (Reading& reading : moment.readings) {
      reading.key = places[reading.key];
    }
    gather_further_keys(moment.readings);
  }
  if (is_histogram_ && order.size() > most_keys_shown) {
    names.emplace_back(further_keys);
  }
  return names;
}

void History::write_json(Json& json, Time origin, std::size_t most_readings) const {
  History shown = *this;
  const std::vector<std::string> names = shown.keep_heaviest_keys();
  shown.thin(most_readings);
  const auto write_reading = [&](const Reading& reading) {
    json.tuple({reading.key, reading.value, reading.bucket.low, reading.bucket.high});
  };
  const auto moments = json.each(shown.moments_, [&](const Moment& moment) {
    json.tuple(
        {moment.time - std::min(moment.time, origin), json.each(moment.readings, write_reading)});
  });
  json.begin(
      {{"histogram", is_histogram_}, {"keyCount", keys_.size()}, {"moreKeys", has_more_keys_}});
  json.add({{"realBuckets", true, has_real_buckets_}});
  json.add({{"keys", names}, {"stride", shown.stride_}, {"moments", moments}});
  json.end();
}

}  // namespace dtq::view
