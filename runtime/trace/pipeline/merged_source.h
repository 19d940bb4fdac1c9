#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/trace/model/source.h"

namespace dtq {

struct MergeInput {
  std::unique_ptr<Source> source;
  // For messages.
  std::string name;
  // Nanoseconds that are added to its times. Whoever gives one answers for the clocks.
  std::optional<std::int64_t> clock_offset = {};
};

enum class Pids : bool { apart, shared };

// Several traces as one, in time order; of events with the same time, those of the earlier trace
// come first, so traces without timestamps follow one another. Each trace's threads keep their own
// `self->` variables, and its spans and flows get serials that no other trace has. Throws Error if
// the traces' clocks cannot be compared.
//
// With Pids::apart, an id stays with the first trace that shows it. In another it gains ten million
// times that trace's place, which is past Linux's ids and leaves the old one to be read: 1234 of
// the second trace becomes 10001234.
std::unique_ptr<Source> merge_sources(std::vector<MergeInput> inputs, Pids pids,
                                      const SourceContext& context);

}  // namespace dtq
