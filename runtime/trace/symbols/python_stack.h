// Puts an event's Python frames in its native stack, each group in place of the call of the
// interpreter that runs it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/model/event.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/symbols/python_frame.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::symbols {

class PythonStack {
 public:
  PythonStack(Symbolizer& symbolizer, TraceReport& report)
      : symbolizer_(&symbolizer), report_(&report) {}

  // `native` is what the symbolizer has just unwound for this live event. The text lasts until the
  // next call.
  std::string_view mix(const Event& event, Time time, std::string_view native);

 private:
  struct Group {
    std::uint64_t anchor;
    // Where its frames end in `frames_`.
    std::size_t end;
    bool is_last_to_fit;
  };

  void name_frames(const Event& event, Time time);
  void explain_absence(std::int32_t pid, Time time, std::string_view native);
  // The N of 3.N, or 0.
  unsigned version_at(std::int32_t pid, Time time, std::uint64_t address);

  Symbolizer* symbolizer_;
  TraceReport* report_;
  std::string frames_;
  std::vector<Group> groups_;
  std::string text_;
  bool has_shown_any_ = false;
  unsigned stacks_without_ = 0;
};

}  // namespace dtq::symbols
