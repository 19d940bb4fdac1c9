#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "driver/formats/amount.h"
#include "runtime/base/output/json.h"
#include "runtime/base/word.h"

namespace dtq::view {

// What a script printed of one quantity as time went on, in bounded memory.
//
// Readings cannot be added together, since they may be running totals. So when there are too many,
// of each few moments in a row the one with the highest peak is kept.
class History {
 public:
  // For a histogram, `value` counts those in the bucket.
  struct Reading {
    double value = 0;
    Bounds bucket = {};
    std::uint32_t key = 0;
  };

  explicit History(bool is_histogram) : is_histogram_(is_histogram) {}

  // Times never decrease. A value that is not finite leaves a gap.
  void add(Time time, const std::string& key, Reading reading);
  std::uint64_t moments() const { return moments_seen_; }

  // As `ValueHistory` in page/charts.d.ts, with times from `origin`.
  void write_json(Json& json, Time origin, std::size_t most_readings) const;

 private:
  struct Moment {
    std::uint64_t serial;
    Time time;
    std::vector<Reading> readings = {};
  };
  struct Key {
    std::uint32_t id;
    double weight = 0;
  };

  double peak_of(const Moment& moment) const;
  void thin(std::size_t most_readings);
  void keep_peaks();
  void gather_further_keys(std::vector<Reading>& readings) const;
  std::vector<std::string> keep_heaviest_keys();

  bool is_histogram_;
  bool has_real_buckets_ = false;
  std::vector<Moment> moments_;
  std::map<std::string, Key> keys_;
  std::uint64_t moments_seen_ = 0;
  std::size_t readings_ = 0;
  // How many moments each one that is kept stands for.
  std::uint64_t stride_ = 1;
  bool has_more_keys_ = false;
};

}  // namespace dtq::view
