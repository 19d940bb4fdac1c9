#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/trace/providers/provider.h"

namespace dtq {

// How well the samples of one of perf's events stand for time. 0 if not at all.
constexpr int fitness_as_clock(std::string_view name) {
  if (name == "cpu-clock" || name == "task-clock") {
    return name == "cpu-clock" ? 3 : 2;
  }
  return name == "cycles" || name == "cpu-cycles" || name == "cpu_cycles" ? 1 : 0;
}

// profile-N — the time samples of a recording.
class ProfileProvider {
 public:
  // `rate` is in hertz, or 0 if the samples have no fixed rate.
  ProfileProvider(Catalogue& catalogue, std::uint64_t rate, const Signature& context)
      : probe_(catalogue.add(
            {.name = {"profile", "", "",
                      rate == 0 ? "profile-samples" : "profile-" + std::to_string(rate)},
             .signature = catalogue.add_signature(context),
             .sample_rate = rate})) {}

  ProbeId probe() const { return probe_; }

  void start(ProbeFilter& filter) {
    writer_.emplace(filter);
    kernel_pc_ = filter.plan().argument_column(0);
    user_pc_ = filter.plan().argument_column(1);
  }

  // As in DTrace, the program counter of the mode that was not interrupted is 0.
  void sampled(const Moment& moment, std::optional<Word> pc, bool is_kernel, Batch& batch) const {
    if (!writer_->fire(probe_, moment, batch)) {
      return;
    }
    const Column column = is_kernel ? kernel_pc_ : user_pc_;
    if (pc) {
      batch.set(column, *pc);
    } else {
      batch.set_missing(column);
    }
  }

 private:
  ProbeId probe_;
  std::optional<RowWriter> writer_;
  Column kernel_pc_;
  Column user_pc_;
};

}  // namespace dtq
