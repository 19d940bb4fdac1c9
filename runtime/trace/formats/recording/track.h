// A track is one column's values in one lane. Each is stored as its difference from the one a few
// places back: offsets and addresses move in steps, and loops repeat.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::recording {

inline constexpr std::size_t max_lag = 4;

class TrackBuilder {
 public:
  // `row` counts within the lane, and grows from call to call. Rows in between have no value.
  void add(std::uint32_t row, Word value) {
    if (row != next_row_) [[unlikely]] {
      leave_gap(row);
    }
    ++next_row_;
    if (static_cast<std::uint64_t>(value) == last_) {
      ++repeats_;
    } else {
      change_to(static_cast<std::uint64_t>(value));
    }
  }

  // Of a constant, only two.
  std::vector<std::uint64_t> values() const;
  // `values` are those of values(), or what stands for each of them.
  void put(std::string& out, std::uint32_t lane_rows, std::span<const std::uint64_t> values) const;

 private:
  void leave_gap(std::uint32_t row);
  void change_to(std::uint64_t value);

  // Most fields seldom change, so the values are these and then `repeats_` times `last_`.
  std::vector<std::uint64_t> earlier_;
  std::uint64_t last_ = 0;
  std::uint32_t repeats_ = 0;
  // The lengths of the stretches of rows with and without a value, in turn, before
  // `stretch_start_`.
  std::string stretches_;
  std::uint32_t stretch_start_ = 0;
  std::uint32_t next_row_ = 0;
};

// Gives a track's values row by row. Throws Malformed.
class TrackReader {
 public:
  // Takes the track from `in`, whose bytes must outlive it.
  explicit TrackReader(ByteReader& in);

  // Moves to the next row, and says whether it has a value.
  [[gnu::always_inline]] bool advance() {
    while (stretch_left_ == 0) [[unlikely]] {
      has_values_ = !has_values_;
      stretch_left_ =
          stretches_.empty() ? std::numeric_limits<std::uint64_t>::max() : stretches_.number();
    }
    --stretch_left_;
    return has_values_;
  }

  // Called once for each row that has one.
  [[gnu::always_inline]] Word value() {
    const std::uint64_t difference = differences_.empty() ? 0 : unzigzag(differences_.number());
    const std::uint64_t base = lag_ == 0 ? 0 : recent_[(count_ - lag_) % max_lag];
    return static_cast<Word>(recent_[count_++ % max_lag] = base + difference);
  }

 private:
  std::uint32_t lag_;
  std::uint32_t count_ = 0;
  ByteReader stretches_;
  ByteReader differences_;
  std::uint64_t stretch_left_ = 0;
  bool has_values_ = false;
  std::array<std::uint64_t, max_lag> recent_ = {};
};

}  // namespace dtq::recording
