// SyscallTracepoints for a trace whose formats may have been learned: one that names a call without
// numbering it, or does not show all its arguments.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/trace/formats/kernel/event_store.h"
#include "runtime/trace/providers/syscall_tracepoints.h"

namespace dtq::kernel {

class SyscallRoutes {
 public:
  struct Route {
    const SyscallTracepoints::Tracepoint* tracepoint;
    bool is_learned;
    // Set where the payload lacks it.
    std::optional<Word> number;
  };

  // `machine` numbers the calls of raw_syscalls; empty means this one.
  SyscallRoutes(Catalogue& catalogue, std::span<const TracepointFormat* const> formats,
                const std::string& machine, const Signature& context);

  std::optional<Route> find(const Kind& kind) const;
  bool has_raw() const { return tracepoints_.has_raw(); }
  bool has_names() const { return table_.has_value(); }

  void start(ProbeFilter& filter);
  void fire(const Route& route, std::string_view payload, const Moment& moment, Batch& batch);

 private:
  std::optional<SyscallTable> table_;
  SyscallTracepoints tracepoints_;
  std::string numbered_;
};

}  // namespace dtq::kernel
