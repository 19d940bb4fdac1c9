// flow:CATEGORY:NAME: — an arrow from one span to another, such as from a launch to its kernel.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/span_step.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq {

class FlowProvider {
 public:
  struct Probes {
    ProbeId begin;
    ProbeId step;
    ProbeId end;
  };

  // Where a flow touches a span.
  struct Point {
    AttachedFlow flow;
    // The span's serial, or 0 if there is none.
    std::uint64_t span;
    const Contents::Track& track;
  };

  explicit FlowProvider(RowWriter& rows);

  // For a type of flow, or for the flows that are attached to a type of span.
  Probes offer(const EventType& type);

  // Counts the event. If the script wants it, appends its row and returns true.
  bool fire(const Probes& probes, Time time, const ThreadIdentity& thread, const Point& point);

 private:
  struct Ended {
    std::uint64_t serial;
    bool has_begun;
  };
  using EndedFlows = boost::unordered_flat_map<std::uint64_t, Ended>;

  Ended* find_ended(std::uint64_t key);
  std::uint64_t begin(std::uint64_t key);
  std::uint64_t step(std::uint64_t key);
  std::uint64_t end(std::uint64_t key);

  RowWriter* rows_;
  // Those of flow_signature(), in its order.
  std::vector<const Column*> columns_;
  const Signature* plain_signature_ = nullptr;
  // Serials, by key.
  boost::unordered_flat_map<std::uint64_t, std::uint64_t> open_;
  // The latest flows to have ended, and those before them. One launch of a CUDA graph ends in many
  // kernels, and where two clocks disagree an end can come before its begin.
  std::array<EndedFlows, 2> ended_;
  std::uint64_t serial_ = 0;
};

}  // namespace dtq
