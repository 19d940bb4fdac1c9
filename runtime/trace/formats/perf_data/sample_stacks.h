// Gives rows the stacks of their samples, and the places of their CPUs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/formats/perf_data/known_chains.h"
#include "runtime/trace/formats/perf_data/sample_layout.h"
#include "runtime/trace/providers/provider.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::perf {

// Whether a thread's stack in the event's samples is the one with which it leaves its CPU.
bool marks_departures(const Event& event, const Description& description);

// StackParts as they wait in the sorter, at the end of their event's bytes.
std::size_t queued_size(const StackParts& parts);
void write_queued(const StackParts& parts, char* bytes);
// Removes them from `bytes`.
StackParts take_queued(std::string_view& bytes);

class SampleStacks final : public Circumstances {
 public:
  SampleStacks(const Description& description, TraceReport& report, std::string input);

  // Adds the fields that this gives.
  Signature with_fields(Signature signature) const;
  void start(const CapturePlan& plan);

  ColumnMask stack_columns() const { return kernel_column_.mask() | user_column_.mask(); }
  bool is_wanted() const { return stack_columns() != 0 || node_column_ || chip_column_; }
  symbols::Symbolizer& symbolizer() { return symbolizer_; }

  // The rows from here to leave() are of a sample in that thread. `parts` lasts until then.
  void enter_sample(const Event& event, const Moment& moment, const StackParts& parts,
                    bool is_departure);
  // Likewise for a SWITCH record, which has no stack of its own.
  void enter_switch() { is_switch_ = true; }
  // The thread runs again, so the stack with which it left is out of date.
  void forget_departure(const Thread& thread);
  void leave();

  void describe(const Moment& moment, const ProbeFilter::Wanted& wanted, Batch& batch) override;

 private:
  struct Sample {
    const Event* event;
    std::uint32_t slot;
    std::int32_t pid;
    Time time;
    const StackParts* parts;
    // Worked out when first needed.
    KnownChains::Texts* texts = nullptr;
    std::optional<std::string_view> unwound = {};
  };

  struct Departure {
    std::optional<std::int32_t> tid = {};
    std::string kernel_text = {};
    std::string user_text = {};
  };

  bool has_kernel_stack(const Event& event) const;
  bool has_user_chain(const Event& event) const;
  bool has_user_copy(const Event& event) const;
  void collect_addresses(std::uint64_t context);
  KnownChains::Texts& texts();
  std::string_view kernel_text();
  std::string_view user_text();
  std::string_view name_user_chain();
  std::string_view unwind();
  const Departure* departure_of(const Thread& thread) const;

  const Description* description_;
  TraceReport* report_;
  std::string input_;
  symbols::Symbolizer symbolizer_;
  Column kernel_column_;
  Column user_column_;
  Column node_column_;
  Column chip_column_;

  KnownChains chains_;
  std::optional<Sample> sample_;
  bool is_switch_ = false;
  // By the thread's slot.
  std::vector<Departure> departures_;
  std::vector<std::uint64_t> addresses_;
  bool is_user_chain_deferred_ = false;
};

}  // namespace dtq::perf
