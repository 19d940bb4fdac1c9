#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "runtime/trace/formats/recording/probe_table.h"
#include "runtime/trace/model/source.h"

namespace dtq::parts {

// All that the inputs offered. The types of an aggregation's keys come from the probes' fields, so
// the script must be compiled against these before its END can run.
class SeenProbes {
 public:
  SeenProbes() = default;
  SeenProbes(const Catalogue& catalogue, const TraceInfo& info, std::optional<std::int32_t> target);
  void merge(const SeenProbes& other);

  // It has these probes and no event. This object outlives it.
  std::unique_ptr<Source> open(const SourceContext& context) const;

  void encode(std::string& out) const;
  // Throws Malformed.
  void decode(recording::ByteReader& in);

 private:
  void add(recording::ProbeTable table);
  bool is_listed(const recording::StoredProbe& probe, std::size_t likely_place);

  recording::ProbeTable table_;
  // A probe is listed once for each of its signatures. This has the first `indexed_` of them.
  std::set<std::pair<std::string, std::uint32_t>> index_;
  std::size_t indexed_ = 0;
  // In any input.
  bool has_timestamps_ = false;
  bool has_wall_clock_ = false;
  // END may not read $target, but the other clauses must compile.
  std::optional<std::int32_t> first_target_;
};

}  // namespace dtq::parts
