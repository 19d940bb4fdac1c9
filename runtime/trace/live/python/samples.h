// A sample of perf has a copy of the native stack, but Python's frames are on the heap, and will
// have changed by the time that dtq sees it. So something else must read them at the same moment.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/trace/formats/perf_data/sample_layout.h"
#include "runtime/trace/live/perf/counter.h"
#include "runtime/trace/model/event.h"

namespace dtq::live::python {

// A perf event whose samples have user stacks.
struct SampledEvent {
  int counter;
  std::uint64_t id;
  int cpu;
  const PerfRing* ring;
  const perf::SampleLayout* layout;
};

class Samples {
 public:
  virtual ~Samples() = default;

  virtual void watch(const SampledEvent& event) = 0;

  // For each such sample, in each CPU's order. Gives an encoded event whose parts are its Python
  // frames, or nothing.
  virtual std::string take_frames(const EventHeader& sample, Word program_counter) = 0;

  // Signs of which processes run Python: a thread that was there before the trace, a file that has
  // been mapped, and the end of a program.
  virtual void examine(TaskId /*thread*/) {}
  virtual void note_code(std::int32_t /*pid*/, std::string_view /*path*/) {}
  virtual void note_end(std::int32_t /*pid*/) {}
  // Whether each sample now makes its thread leave the CPU for a moment.
  virtual bool preempts() const { return false; }
  // After each drain.
  virtual void settle(Time /*now*/) {}
};

}  // namespace dtq::live::python
