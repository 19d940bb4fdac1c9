#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "driver/check/snapshot.h"

namespace dtq::check {

// How far a number may be from its baseline: by the greater of the two amounts.
struct Tolerance {
  Amount absolute = 0;
  // Of the baseline's value.
  std::uint64_t millionths = 0;
  // Only growth is held to the amounts.
  bool may_shrink = false;
  // The aggregation or column is neither compared nor stored.
  bool is_any = false;
  // If not, a number that varies between runs has `drift_percent`.
  bool is_given = false;

  // Machines differ by some percent from hour to hour, which runs in a row do not show.
  static constexpr std::uint64_t drift_percent = 10;

  bool admits(const Change& change, bool counts_from_zero) const;
};

class Tolerances {
 public:
  // "@name=AMOUNT", "TABLE.COLUMN=AMOUNT", "TABLE.*=AMOUNT", or only the amount for all that have
  // none of their own. That is "5", "0.5", "2ms", "2.5%", one of those after a "+", or "any".
  // Throws Error.
  void add(std::string_view text);

  // `name` is as in a Snapshot.
  const Tolerance& operator[](const std::string& name) const;
  // Whether a tolerance that was given under the first name is for the second.
  static bool covers(std::string_view given, std::string_view name);
  const std::map<std::string, Tolerance>& named() const { return named_; }

 private:
  Tolerance general_;
  std::map<std::string, Tolerance> named_;
};

}  // namespace dtq::check
