#include "driver/view/time_bins.h"

#include <algorithm>

namespace dtq::view {

void TimeBins::add(Time start, Time end) {
  cover(end);
  const std::size_t last = end >> width_bits_;
  counts_.resize(std::max(counts_.size(), last + 1));
  for (std::size_t bin = start >> width_bits_; bin <= last; ++bin) {
    ++counts_[bin];
  }
}

TimeBins& TimeBins::cover(Time length) {
  for (; (length >> width_bits_) >= most_bins_; ++width_bits_) {
    for (std::size_t bin = 1; bin < counts_.size(); ++bin) {
      counts_[bin / 2] += std::exchange(counts_[bin], 0);
    }
    counts_.resize((counts_.size() + 1) / 2);
  }
  return *this;
}

}  // namespace dtq::view
