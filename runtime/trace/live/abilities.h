// What this user can trace on this machine, and with which back end.
#pragma once

#include <optional>
#include <string>

namespace dtq::live {

struct Abilities {
  // Why the BPF back end is not in use, as a phrase that follows "needs". Nothing if it is.
  std::optional<std::string> lacks_bpf;
  // Likewise for perf events on one's own tasks.
  std::optional<std::string> lacks_perf_events;

  // `backend` is the option's value. Throws Error if that back end cannot run.
  static Abilities find(const std::string& backend);

  bool has_bpf() const { return !lacks_bpf; }
  bool has_switches() const { return has_bpf() || !lacks_perf_events; }

  // As Source::advice.
  std::string advice(std::string_view missing) const;
};

}  // namespace dtq::live
