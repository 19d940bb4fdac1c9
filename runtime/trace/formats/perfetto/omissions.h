#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::perfetto {

// What fires no probe: because the trace says that it has been lost, or because dtq does not read
// it.
class Omissions {
 public:
  // The numbers in a TraceStats and an FtraceStats only grow, so the last of each counts.
  void take_trace_stats(std::string_view stats);
  void take_ftrace_stats(std::uint32_t sequence, std::string_view stats);
  void note_bundle(bool follows_loss, bool has_errors);
  void add_lost(std::string_view cause, std::uint64_t count);
  void add_unread(std::string kind);

  void report_losses(std::string_view input, TraceReport& report) const;
  // Nothing if all is read.
  std::optional<Notice> unread() const;

 private:
  // The events that the kernel had dropped when the recording began, and when it was last asked.
  struct Dropped {
    std::uint64_t at_start = 0;
    std::uint64_t at_end = 0;
  };

  // By cause. 0 is an unknown number.
  std::map<std::string_view, std::uint64_t> lost_;
  // By sequence.
  std::map<std::uint32_t, Dropped> dropped_;
  bool has_overflowed_ = false;
  std::map<std::string, std::uint64_t> unread_;
};

}  // namespace dtq::perfetto
