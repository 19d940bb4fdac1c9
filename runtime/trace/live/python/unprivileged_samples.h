// Keeps a CpuReader on each CPU for as long as any traced process seems to run Python, so that
// other programs pay nothing for them.
#pragma once

#include <map>
#include <set>
#include <string_view>

#include "runtime/trace/live/python/cpu_reader.h"
#include "runtime/trace/live/python/samples.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live::python {

class UnprivilegedSamples final : public Samples {
 public:
  UnprivilegedSamples(const Request& request, TraceReport& report)
      : request_(&request), report_(&report), frames_(request) {}

  void watch(const SampledEvent& event) override;
  std::string take_frames(const EventHeader& sample, Word program_counter) override;

  void examine(TaskId thread) override;
  void note_code(std::int32_t pid, std::string_view path) override;
  void note_end(std::int32_t pid) override { pythons_.erase(pid); }
  bool preempts() const override { return !readers_.empty(); }
  void settle(Time now) override;

 private:
  const Request* request_;
  TraceReport* report_;
  std::map<int, CpuEvents> events_;
  std::map<int, CpuReader> readers_;
  FrameReader frames_;
  std::set<std::int32_t> pythons_;
  Time last_examination_ = 0;
  Time last_python_ = 0;
  // Of the samples of those processes.
  std::uint64_t taken_ = 0;
  std::uint64_t missed_ = 0;
};

}  // namespace dtq::live::python
