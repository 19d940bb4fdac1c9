#include "runtime/trace/formats/recording/track.h"

#include <algorithm>
#include <bit>
#include <span>

namespace dtq::recording {
namespace {

using Values = std::span<const std::uint64_t>;

std::uint64_t difference(Values values, std::size_t index, std::size_t lag) {
  return zigzag(values[index] - (lag == 0 || index < lag ? 0 : values[index - lag]));
}

// The lag that leaves the fewest bits, judged by a sample.
std::size_t best_lag(Values values) {
  constexpr std::size_t sample_size = 128;
  // Odd, so that it does not fall into step with a loop.
  const std::size_t stride = (values.size() / sample_size) | 1;
  std::array<std::size_t, max_lag + 1> bits = {};
  for (std::size_t i = 0; i < values.size(); i += stride) {
    for (std::size_t lag = 0; lag <= max_lag; ++lag) {
      bits[lag] += std::bit_width(difference(values, i, lag));
    }
  }
  return std::ranges::min_element(bits) - bits.begin();
}

}  // namespace

void TrackBuilder::leave_gap(std::uint32_t row) {
  put_number(stretches_, next_row_ - stretch_start_);
  put_number(stretches_, row - next_row_);
  stretch_start_ = row;
  next_row_ = row;
}

void TrackBuilder::change_to(std::uint64_t value) {
  for (; repeats_ > 0; --repeats_) {
    earlier_.push_back(last_);
  }
  last_ = value;
  repeats_ = 1;
}

std::vector<std::uint64_t> TrackBuilder::values() const {
  // Two values of a constant give the same bytes as any number of them.
  std::vector<std::uint64_t> values = earlier_;
  values.insert(values.end(), earlier_.empty() ? std::min(repeats_, 2U) : repeats_, last_);
  return values;
}

void TrackBuilder::put(std::string& out, std::uint32_t lane_rows, Values values) const {
  const std::size_t lag = best_lag(values);
  put_number(out, lag);

  std::string bytes = stretches_;
  if (next_row_ < lane_rows) {
    put_number(bytes, next_row_ - stretch_start_);
  }
  put_string(out, bytes);

  // Differences of 0 at the end are left out, so a constant costs the same however many rows it
  // has.
  std::size_t count = values.size();
  while (count > 0 && difference(values, count - 1, lag) == 0) {
    --count;
  }
  bytes.clear();
  for (std::size_t i = 0; i < count; ++i) {
    put_number(bytes, difference(values, i, lag));
  }
  put_string(out, bytes);
}

TrackReader::TrackReader(ByteReader& in)
    : lag_(static_cast<std::uint32_t>(in.number_up_to(max_lag))),
      stretches_(in.string()),
      differences_(in.string()) {}

}  // namespace dtq::recording
