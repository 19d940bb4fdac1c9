#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/trace/providers/provider.h"

namespace dtq {

// span:CATEGORY:NAME: — stretches and points of time that a program has named itself.
class SpanProvider {
 public:
  enum class Event : std::uint8_t {
    entry,  // a slice begins; the slices of a thread nest
    leave,  // it ends; the probe is called `return`
    begin,  // an asynchronous span begins; it may overlap others, and end in another thread
    end,
    instant,
    counter,
  };

  // args[0] of every probe, as far as the trace tells.
  struct Span {
    std::optional<Time> duration = {};
    // The same at both ends of a span, and at no other.
    std::uint64_t serial = 0;
    // What the program calls an asynchronous span.
    std::string_view id = {};
    std::string_view process = {};
    std::string_view thread = {};
  };

  // A source adds the span's own arguments to this, as args->NAME.
  static Signature signature();
  static ProbeId offer(Catalogue& catalogue, std::string category, std::string name, Event event,
                       const Signature* signature);

  explicit SpanProvider(ProbeFilter& filter);

  // Counts the event. If the script wants it, appends its row and returns true.
  bool fire(ProbeId probe, Time time, const ThreadIdentity& thread, const Span& span,
            Batch& batch) const;

 private:
  ProbeFilter* filter_;
  Column raw_;
  Column duration_;
  Column serial_;
  Column id_;
  Column process_;
  Column thread_;
};

}  // namespace dtq
