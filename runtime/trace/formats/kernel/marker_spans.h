// span:atrace:: — what Android's atrace, and programs that follow it, write to trace_marker:
//
//   B|PID|NAME and E    a slice of the thread      S|PID|NAME|ID and F|PID|NAME|ID   an async span
//   I|PID|NAME          an instant                 C|PID|NAME|VALUE                  a counter
//
// G|PID|TRACK|NAME|ID and H|PID|TRACK|ID are an async span on a track, and N|PID|TRACK|NAME an
// instant.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/string_pool.h"
#include "runtime/trace/providers/span_provider.h"

namespace dtq::kernel {

// The names of the spans in a trace, each with the letter of its marker.
class MarkerNames {
 public:
  // Does nothing with text that is no marker.
  void note(std::string_view text);
  // The letter, and then the name.
  const std::vector<const std::string*>& all() const { return in_order_; }

 private:
  std::set<std::string> names_;
  std::vector<const std::string*> in_order_;
};

class MarkerSpans {
 public:
  MarkerSpans(Catalogue& catalogue, const StringPool& strings);

  // Adds the probes of the names that are new.
  void offer(const MarkerNames& names);
  void start(ProbeFilter& filter);
  // Does nothing with text that is no marker.
  void fire(std::string_view text, const Moment& moment, Batch& batch);

  // Whether a span has ended without having begun, or has begun and not ended.
  bool has_unpaired() const { return has_stray_end_ || open_count_ != 0; }

 private:
  // Those that fire at the start and at the end.
  using Probes = std::pair<ProbeId, ProbeId>;

  struct Open {
    ProbeId end_probe;
    Time start;
    std::uint64_t serial;
  };

  void begin(const Probes& probes, std::string_view id, std::vector<Open>& open,
             const Moment& moment, Batch& batch);
  void end(std::string_view id, std::vector<Open>& open, const Moment& moment, Batch& batch);
  bool fire(ProbeId probe, SpanProvider::Span span, const Moment& moment, Batch& batch) const;

  Catalogue* catalogue_;
  const StringPool* strings_;
  const Signature* signature_;
  const Signature* counter_signature_;
  boost::unordered_flat_map<std::string, Probes> probes_;
  std::optional<SpanProvider> provider_;
  Column value_;

  // By tid.
  boost::unordered_flat_map<std::int32_t, std::vector<Open>> slices_;
  // By letter, pid, name or track, and id.
  boost::unordered_flat_map<std::string, std::vector<Open>> async_spans_;
  std::uint64_t serial_ = 0;
  std::uint64_t open_count_ = 0;
  bool has_stray_end_ = false;
};

}  // namespace dtq::kernel
