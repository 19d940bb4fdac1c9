// intr:KIND:HANDLER:entry and return, where the kind is `hard` (a device), `soft` or `vector` (the
// CPU's own timer and its calls from other CPUs).
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/tracepoint_choice.h"

namespace dtq {

class InterruptProvider {
 public:
  explicit InterruptProvider(RowWriter& rows) : rows_(&rows) {}

  void choose(TracepointChoice& choice);

  // A device's handler gets its probes when it first runs.
  bool may_yet_offer(const ProbeName& pattern) const;

 private:
  ProbeId offer(const char* kind, std::string handler, bool is_entry);
  ProbeId offer_hard(std::string_view handler, bool is_entry);
  std::vector<ProbeId> offer_known_handlers(bool is_entry);
  void choose_hard(TracepointChoice& choice);
  void choose_soft(TracepointChoice& choice, bool is_entry);
  void fire(ProbeId probe, Word number, const Moment& moment, std::optional<Word> result = 0) const;

  RowWriter* rows_;
  bool has_hard_entries_ = false;
  bool has_hard_returns_ = false;
  // By the handler's name: its entry and its return, or 0.
  std::map<std::string, std::array<ProbeId, 2>, std::less<>> hard_probes_;
  // By CPU and line: the return probe of the handler that is running. Devices may share a line.
  std::map<std::pair<std::int32_t, Word>, ProbeId> running_;
};

}  // namespace dtq
