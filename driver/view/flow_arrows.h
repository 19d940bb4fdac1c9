#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "driver/slices/slices.h"

namespace dtq::view {

// Joins the events of each flow into arrows, in bounded memory. A flow can end several times, and
// where clocks disagree it can end before it begins.
class FlowArrows {
 public:
  using Listener = std::function<void(const FlowEvent& from, const FlowEvent& to)>;

  explicit FlowArrows(Listener joined) : joined_(std::move(joined)) {}

  void add(const FlowEvent& event);

 private:
  struct Flow {
    std::optional<FlowEvent> source;
    std::vector<FlowEvent> early_ends;
  };

  Listener joined_;
  // By serial, and so the oldest first.
  std::map<std::int64_t, Flow> flows_;
};

}  // namespace dtq::view
