// The tracepoints that a trace has, and those that the providers have taken from among them.
#pragma once

#include <deque>
#include <functional>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/trace/providers/provider.h"
#include "runtime/trace/providers/tracepoint_format.h"

namespace dtq {

struct ChosenTracepoint {
  const TracepointFormat* format;
  // Is given a payload of at least the format's fixed size.
  std::function<void(std::string_view payload, const Moment& moment, Batch& batch)> handler;
  // The probes that it can fire.
  std::vector<ProbeId> probes = {};
  // Probes that other tracepoints fire, with facts from this one.
  std::vector<ProbeId> informs = {};
  // Whether it matters even where it fires in a task that is not traced, as the end of an I/O does.
  bool in_any_task = false;
  // Whether the script has a use for it. Known once the providers are started.
  bool is_needed = false;
};

class TracepointChoice {
 public:
  using Formats = std::span<const TracepointFormat* const>;

  explicit TracepointChoice(Formats formats) : formats_(formats.begin(), formats.end()) {}

  // Null unless the trace has the tracepoint, with those integer fields.
  const TracepointFormat* find(std::string_view group, std::string_view name,
                               std::initializer_list<std::string_view> integers = {}) const {
    for (const TracepointFormat* format : formats_) {
      if (format->group == group && format->name == name && format->has_integers(integers)) {
        return format;
      }
    }
    return nullptr;
  }

  // The reference stays valid.
  ChosenTracepoint& take(ChosenTracepoint tracepoint) {
    return chosen_.emplace_back(std::move(tracepoint));
  }

  std::deque<ChosenTracepoint>& chosen() { return chosen_; }
  const std::deque<ChosenTracepoint>& chosen() const { return chosen_; }

 private:
  std::vector<const TracepointFormat*> formats_;
  std::deque<ChosenTracepoint> chosen_;
};

// A tracepoint that a provider can use, if the kernel has it.
struct TracepointName {
  std::string_view provider;
  std::string_view group;
  std::string_view name;
};

// What decides, beside the formats, which probes a trace has and when they fire.
struct SystemFacts {
  // Whether it covers all that ran on its CPUs, and not only chosen tasks.
  bool is_system_wide = false;
  // Whether it is of this machine as it is now, so that devices and interrupts can be looked up.
  bool is_live = false;
  // Whether the source gives page faults to a FaultProvider of its own.
  bool faults = false;
};

}  // namespace dtq
