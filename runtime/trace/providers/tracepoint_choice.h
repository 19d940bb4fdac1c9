// The tracepoints that a trace has, and those that the providers have taken from among them. The
// choice is made anew whenever the trace shows another.
#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/tracepoint_format.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq {

struct ChosenTracepoint {
  const TracepointFormat* format;
  // Is given a payload that has the fields for which it was found.
  std::function<void(std::string_view payload, const Moment& moment)> handler;
  // The probes that it can fire.
  std::vector<ProbeId> probes = {};
  // Probes that other tracepoints fire, with facts from this one.
  std::vector<ProbeId> informs = {};
  // Whether it matters even where it fires in a task that is not traced, as the end of an I/O does.
  bool in_any_task = false;
  // Whether it is needed though none of those probes is enabled.
  bool is_always_needed = false;
};

class TracepointChoice {
 public:
  explicit TracepointChoice(const Contents& contents) : contents_(&contents) {}

  // Null unless the trace has the tracepoint, with those integer fields.
  const TracepointFormat* find(std::string_view group, std::string_view name,
                               std::initializer_list<std::string_view> integers = {}) const {
    for (const EventType& type : contents_->types) {
      const TracepointFormat& format = type.format;
      if (type.feeds_providers && format.name == name && format.group == group &&
          format.has_integers(integers)) {
        return &format;
      }
    }
    return nullptr;
  }

  void take(ChosenTracepoint tracepoint) { chosen_[tracepoint.format] = std::move(tracepoint); }

  // Null if it was not taken.
  const ChosenTracepoint* operator[](const TracepointFormat& format) const {
    const auto found = chosen_.find(&format);
    return found == chosen_.end() ? nullptr : &found->second;
  }

 private:
  const Contents* contents_;
  std::map<const TracepointFormat*, ChosenTracepoint> chosen_;
};

}  // namespace dtq
