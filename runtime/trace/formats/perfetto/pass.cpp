#include "runtime/trace/formats/perfetto/pass.h"

namespace dtq::perfetto {
namespace {

bool has_events(PacketKind kind) {
  using enum PacketKind;
  return kind == ftrace_events || kind == track_event || kind == perf_sample ||
         kind == streaming_profile;
}

}  // namespace

Sequence* Pass::enter(const Packet& packet) {
  // Another machine's tids and CPUs would be taken for those of the first.
  machine_ = machine_.value_or(packet.machine);
  if (packet.machine != machine_) {
    omissions_.add_unread("packets of other machines");
    return nullptr;
  }
  // A sequence's first packet says that it follows a loss, for all that the service can tell.
  const auto [entry, is_first] = sequences_.try_emplace(packet.sequence);
  if (packet.follows_loss && !is_first) {
    omissions_.add_lost("a writer's packets have a gap", 0);
  }
  if (entry->second.enter(packet, *clocks_, packets_.breaks())) {
    return &entry->second;
  }
  if (has_events(packet.kind)) {
    omissions_.add_lost("the packets that explain them are missing", 1);
  }
  return nullptr;
}

void Pass::skip(const Packet& packet, std::string_view cause) {
  (has_events(packet.kind) ? reports_.of_events : reports_.of_rest)
      .add_loss(Loss::records_damaged, input_->name(), place().text(), cause);
}

}  // namespace dtq::perfetto
