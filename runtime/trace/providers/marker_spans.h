// span:atrace:: — the spans that programs mark in ftrace; see span_marker.h.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/span_provider.h"

namespace dtq {

class MarkerSpans {
 public:
  MarkerSpans(RowWriter& rows, SpanProvider& provider) : rows_(&rows), provider_(&provider) {}

  // These do nothing with text that is no marker. A marker is offered before it fires.
  void offer(std::string_view text);
  void fire(std::string_view text, const Moment& moment);

  // Whether a span has ended without having begun, or has begun and not ended.
  bool has_unpaired() const { return has_stray_end_ || open_count_ != 0; }

 private:
  struct Open {
    ProbeId end_probe;
    Time start;
    std::uint64_t serial;
  };

  void begin(const SpanProvider::Probes& probes, std::string_view id, std::vector<Open>& open,
             const Moment& moment);
  void end(std::string_view id, std::vector<Open>& open, const Moment& moment);
  bool fire(ProbeId probe, SpanProvider::Span span, const Moment& moment) const;

  RowWriter* rows_;
  SpanProvider* provider_;
  // Of counters, and of the others.
  std::array<const Signature*, 2> signatures_ = {};
  // By the marker's letter and name.
  boost::unordered_flat_map<std::string, SpanProvider::Probes> probes_;

  // By tid.
  boost::unordered_flat_map<std::int32_t, std::vector<Open>> slices_;
  // By letter, pid, name or track, and id.
  boost::unordered_flat_map<std::string, std::vector<Open>> async_spans_;
  std::uint64_t open_count_ = 0;
  bool has_stray_end_ = false;
};

}  // namespace dtq
