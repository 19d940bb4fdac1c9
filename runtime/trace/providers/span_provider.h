// span:CATEGORY:NAME: — stretches and points of time that a program has named itself.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/abi/frame.h"
#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq {

class SpanProvider {
 public:
  // Those that fire at a span's start and at its end. An instant and a counter have one for both.
  struct Probes {
    ProbeId opening;
    ProbeId closing;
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

  explicit SpanProvider(RowWriter& rows);

  std::uint64_t new_serial() { return ++serial_; }

  Probes offer(const EventType& type);

  // Counts the event. If the script wants it, appends its row and returns true.
  bool fire(ProbeId probe, Time time, const ThreadIdentity& thread, const Span& span) const;

 private:
  RowWriter* rows_;
  // Those of span_signature(), in its order.
  std::vector<const Column*> columns_;
  std::uint64_t serial_ = 0;
};

}  // namespace dtq
