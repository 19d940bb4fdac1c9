#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "driver/check/snapshot.h"

namespace dtq::check {

// How far a number may be from its baseline: by the greater of the two amounts.
struct Tolerance {
  std::uint64_t absolute = 0;
  // Of the baseline's value.
  std::uint64_t millionths = 0;
  // Only growth is held to the amounts.
  bool may_shrink = false;
  // The aggregation is neither compared nor stored.
  bool is_any = false;

  bool admits(const Change& change, bool counts_from_zero) const;
};

class Tolerances {
 public:
  // "@name=AMOUNT", or only the amount for the aggregations that have none of their own. That is
  // "5", "2ms", "2.5%", one of those after a "+", or "any". Throws Error.
  void add(std::string_view text);

  // `aggregation` is without the `@`.
  const Tolerance& operator[](const std::string& aggregation) const;
  const std::map<std::string, Tolerance>& named() const { return named_; }

 private:
  Tolerance general_;
  std::map<std::string, Tolerance> named_;
};

}  // namespace dtq::check
