// The event::: probe of one kind, whose format may grow while the trace is read.
#pragma once

#include <utility>
#include <vector>

#include "runtime/trace/formats/kernel/event_store.h"
#include "runtime/trace/providers/event_provider.h"

namespace dtq::kernel {

class EventProbe {
 public:
  EventProbe(Catalogue& catalogue, const Kind& kind);

  ProbeId id() const { return id_; }
  // Each is called again when the format has changed.
  void describe(const Signature& context);
  void plan(ProbeFilter& filter);

  // Sets the planned fields of the last row.
  void set(std::string_view payload, Batch& batch) const;

 private:
  const Kind* kind_;
  Signature* signature_;
  ProbeId id_;
  PayloadColumns columns_;
  // The planned integers of a learned format, which an event may lack.
  std::vector<std::pair<PayloadField, Column>> optional_;
};

}  // namespace dtq::kernel
