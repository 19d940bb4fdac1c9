#include "runtime/trace/providers/flow_provider.h"

#include <cstddef>
#include <optional>
#include <utility>

namespace dtq {

FlowProvider::FlowProvider(RowWriter& rows) : rows_(&rows) {
  for (const Field& field : flow_signature().fields) {
    columns_.push_back(&rows.column(field.name, field.type));
  }
}

FlowProvider::Probes FlowProvider::offer(const EventType& type) {
  const bool is_attached = type.role != EventType::Role::flow;
  if (is_attached && plain_signature_ == nullptr) {
    plain_signature_ = rows_->source().catalogue.add_signature(flow_signature());
  }
  const auto offer_one = [&](const char* name) {
    return rows_->offer({"flow", type.name.module, type.name.function, name},
                        is_attached ? plain_signature_ : type.signature);
  };
  return {offer_one("begin"), offer_one("step"), offer_one("end")};
}

FlowProvider::Ended* FlowProvider::find_ended(std::uint64_t key) {
  for (EndedFlows& flows : ended_) {
    if (const auto found = flows.find(key); found != flows.end()) {
      return &found->second;
    }
  }
  return nullptr;
}

std::uint64_t FlowProvider::begin(std::uint64_t key) {
  Ended* ended = find_ended(key);
  if (ended != nullptr && !std::exchange(ended->has_begun, true)) {
    return ended->serial;
  }
  return open_[key] = ++serial_;
}

std::uint64_t FlowProvider::step(std::uint64_t key) {
  const auto [entry, is_new] = open_.try_emplace(key);
  return is_new ? entry->second = ++serial_ : entry->second;
}

std::uint64_t FlowProvider::end(std::uint64_t key) {
  constexpr std::size_t least_remembered = 50'000;
  Ended flow = {};
  if (const auto open = open_.find(key); open != open_.end()) {
    flow = {open->second, true};
    open_.erase(open);
  } else {
    const Ended* earlier = find_ended(key);
    flow = earlier != nullptr ? *earlier : Ended{++serial_, false};
  }
  if (ended_[0].size() == least_remembered) {
    std::swap(ended_[0], ended_[1]);
    ended_[0].clear();
  }
  ended_[0][key] = flow;
  return flow.serial;
}

bool FlowProvider::fire(const Probes& probes, Time time, const ThreadIdentity& thread,
                        const Point& point) {
  const auto& [phase, key, id] = point.flow;
  ProbeId probe = probes.step;
  std::uint64_t serial = 0;
  if (phase == SpanPhase::flow_end) {
    probe = probes.end;
    serial = end(key);
  } else if (phase == SpanPhase::flow_begin) {
    probe = probes.begin;
    serial = begin(key);
  } else {
    probe = phase == SpanPhase::flow_link && !open_.contains(key) ? probes.begin : probes.step;
    serial = step(key);
  }
  if (!rows_->filter().occurs(probe)) {
    return false;
  }
  rows_->batch().append(probe, time, thread);
  rows_->set_argument(0, std::nullopt);  // args[0] has no address
  rows_->set(*columns_[0], serial);
  rows_->set(*columns_[1], point.span);
  rows_->set_string(*columns_[2], id);
  rows_->set_string(*columns_[3], point.track.process);
  rows_->set_string(*columns_[4], point.track.thread);
  return true;
}

}  // namespace dtq
