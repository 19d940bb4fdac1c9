#include "driver/view/flow_arrows.h"

namespace dtq::view {
namespace {

constexpr std::size_t most_early_ends = 64;

}  // namespace

void FlowArrows::add(const FlowEvent& event) {
  Flow& flow = flows_[event.flow];
  if (flow.source) {
    joined_(*flow.source, event);
  }
  if (event.edge != ProbeRole::Edge::closes) {
    flow.source = event;
    for (const FlowEvent& end : std::exchange(flow.early_ends, {})) {
      joined_(event, end);
    }
  } else if (!flow.source && flow.early_ends.size() < most_early_ends) {
    flow.early_ends.push_back(event);
  }
  if (flows_.size() > most_flows_held) {
    flows_.erase(flows_.begin());
  }
}

}  // namespace dtq::view
