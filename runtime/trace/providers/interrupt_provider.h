#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/trace/providers/tracepoint_choice.h"

namespace dtq {

// intr:KIND:HANDLER:entry and return, where the kind is `hard` (a device), `soft` or `vector` (the
// CPU's own timer and its calls from other CPUs).
class InterruptProvider {
 public:
  static std::vector<TracepointName> candidates();

  InterruptProvider(Catalogue& catalogue, TracepointChoice& choice, const SystemFacts& facts,
                    const Signature& context);
  InterruptProvider(const InterruptProvider&) = delete;
  InterruptProvider& operator=(const InterruptProvider&) = delete;

  // A device's handler gets its probes when it first runs.
  bool may_yet_offer(const ProbeName& pattern) const;
  void start(ProbeFilter& filter);

 private:
  struct Probes {
    ProbeId entry = 0;
    ProbeId exit = 0;
  };

  ProbeId offer(const char* kind, std::string handler, bool is_entry);
  const Probes& offer_hard(std::string_view handler);
  void offer_present_handlers();
  void choose_hard(TracepointChoice& choice);
  void choose_soft(TracepointChoice& choice, bool is_entry);
  void choose_vectors(TracepointChoice& choice);
  void fire(ProbeId probe, Word number, const Moment& moment, Batch& batch,
            std::optional<Word> result = 0) const;

  Catalogue* catalogue_;
  Signature context_;
  const Signature* signature_ = nullptr;
  ChosenTracepoint* hard_entry_ = nullptr;
  ChosenTracepoint* hard_exit_ = nullptr;
  std::map<std::string, Probes, std::less<>> hard_probes_;
  // By CPU and line: the return probe of the handler that is running. Devices may share a line.
  std::map<std::pair<std::int32_t, Word>, ProbeId> running_;

  std::optional<RowWriter> writer_;
  Column number_;
  Column result_;
};

}  // namespace dtq
