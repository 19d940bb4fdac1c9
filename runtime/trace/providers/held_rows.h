// Java can list its compiled methods only as it exits. So, while such a process runs, a live
// source's rows are held back, and their frames are named afterwards. That is done only for a
// script that cannot tell, because it does nothing visible before END.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq {

class HeldRows {
 public:
  // `command` is the process that dtq has started, and will kill when the run ends.
  HeldRows(const CapturePlan& plan, symbols::Symbolizer& symbolizer, TraceReport& report,
           std::optional<std::int32_t> command);

  // Stands in for Source::read(), which `read_source` does on the same batch.
  bool read(Batch& batch, const std::function<bool()>& read_source);

 private:
  void hold(const Batch& batch);
  void release(Batch& batch);
  std::size_t bytes_of(const Batch& batch, std::size_t row) const;
  void let_command_exit();

  const CapturePlan* plan_;
  symbols::Symbolizer* symbolizer_;
  TraceReport* report_;
  std::optional<std::int32_t> command_;
  std::deque<Batch> held_;
  std::size_t held_bytes_ = 0;
  bool is_releasing_ = false;
  bool has_more_ = true;
};

}  // namespace dtq
