#include "runtime/trace/formats/perf_data/loss_counter.h"

#include <algorithm>

namespace dtq::perf {
namespace {

// Marks the count of samples that the user's own filter left out.
constexpr std::uint16_t dropped_by_filter = 1 << 15;

}  // namespace

void LossCounter::count(const Record& record, bool is_made_up) {
  const bool is_lost_samples = record.type == PERF_RECORD_LOST_SAMPLES;
  // LOST begins with an event's id.
  const auto count = load<std::uint64_t>(record.body, is_lost_samples ? 0 : sizeof(std::uint64_t));
  if (count == 0 || (is_lost_samples && (record.misc & dropped_by_filter) != 0)) {
    return;
  }
  if (is_lost_samples && !is_made_up) {
    reader_->report_loss(Loss::events_lost, record.offset, "the hardware dropped samples", count);
    return;
  }
  const std::uint64_t before = std::max(told_by_kernel_, told_by_perf_);
  (is_lost_samples ? told_by_perf_ : told_by_kernel_) += count;
  const std::uint64_t after = std::max(told_by_kernel_, told_by_perf_);
  if (after > before) {
    reader_->report_loss(Loss::events_lost, record.offset,
                         "perf could not keep up (a larger `perf record -m` may help)",
                         after - before);
  }
}

}  // namespace dtq::perf
