#include "runtime/trace/live/python/kernel_samples.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include "runtime/base/clock.h"
#include "runtime/trace/live/resources.h"

namespace dtq::live::python {
namespace {

// Some kernels take a sample's time just before the program runs, and others just after. This is
// less than the shortest period, so one sample never gets the frames of the next.
constexpr Time leeway = 150'000;

}  // namespace

void KernelSamples::keep(const EventHeader& header, std::span<const Word> words,
                         std::span<const Part> parts) {
  const std::scoped_lock lock(mutex_);
  encode(records_[header.cpu].emplace_back(), header, words, parts);
}

void KernelSamples::watch(const SampledEvent& event) {
  if (ioctl(event.counter, PERF_EVENT_IOC_SET_BPF, program_) != 0) {
    fail("attach the BPF program on_sample");
  }
}

std::string KernelSamples::take_frames(const EventHeader& sample, Word program_counter) {
  constexpr Time longest_walk = 5'000'000;
  if (last_reading_ < sample.time + longest_walk) {
    last_reading_ = read_clock(CLOCK_MONOTONIC);
    read_records_();
  }
  const std::scoped_lock lock(mutex_);
  // Records whose samples were lost are passed over.
  for (std::deque<std::string>& records = records_[sample.cpu];
       !records.empty() && Event(records.front().data()).header.time < sample.time + leeway;) {
    const Event record(records.front().data());
    const bool is_recent = static_cast<Time>(record.word(1)) + leeway > sample.time;
    const bool is_own =
        is_recent && record.header.tid == sample.tid && record.word(0) == program_counter;
    if (!is_own && record.header.time > sample.time) {
      break;
    }
    std::string bytes = std::move(records.front());
    records.pop_front();
    if (is_own) {
      return bytes;
    }
  }
  return "";
}

}  // namespace dtq::live::python
