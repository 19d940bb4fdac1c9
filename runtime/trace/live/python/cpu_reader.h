// Without BPF, nothing of dtq's can run in a sample's interrupt, and a signal that stopped the
// thread there could be seen by its program. But the interrupt can wake a thread of dtq's on the
// same CPU, which the scheduler then runs in place of the sampled one. That reads the frames, and
// keeps them only if the sampled thread has stood still since.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "runtime/trace/formats/perf_data/sample_layout.h"
#include "runtime/trace/live/perf/counter.h"
#include "runtime/trace/live/python/frame_reader.h"

namespace dtq::live::python {

// The perf events of one CPU. They outlive its reader.
struct CpuEvents {
  int cpu;
  const PerfRing* ring;
  // Those whose samples have user stacks, and how such samples are laid out, by their ids.
  std::vector<int> counters = {};
  std::map<std::uint64_t, const perf::SampleLayout*> layouts = {};
};

class CpuReader {
 public:
  // The longest that may pass from a sample to the start of its reading.
  static constexpr Time longest_delay = 100'000;

  CpuReader(const Request& request, const CpuEvents& events);
  CpuReader(const CpuReader&) = delete;
  CpuReader& operator=(const CpuReader&) = delete;
  ~CpuReader();

  // As Samples::take_frames(), but nothing at all if the thread could not be read in time.
  std::optional<std::string> take_frames(const EventHeader& sample);

 private:
  void run();
  void read_last_sample();
  bool has_stood_still(const EventHeader& sample, const perf::StackParts& stack) const;

  const CpuEvents* events_;
  std::atomic<bool> is_ending_ = false;
  // The thread's own.
  FrameReader frames_;
  std::uint64_t position_ = 0;
  std::string record_;
  // It is held during a reading.
  std::mutex mutex_;
  std::deque<std::string> readings_;
  std::thread thread_;
};

}  // namespace dtq::live::python
