#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/perfetto/arguments.h"
#include "runtime/trace/formats/perfetto/clocks.h"
#include "runtime/trace/formats/perfetto/message.h"
#include "runtime/trace/formats/perfetto/sequence.h"
#include "runtime/trace/formats/perfetto/tracks.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/trace_events/span_writer.h"
#include "runtime/trace/model/span_step.h"

namespace dtq::perfetto {

// Puts a TrackEvent into the terms of the Trace Event Format, from which it descends.
class TrackEvents {
 public:
  TrackEvents(Tracks& tracks, Clocks& clocks, records::FieldTable& table)
      : tracks_(&tracks), clocks_(&clocks), arguments_(table) {}

  // Nothing if it fires no probe. The step lasts until the next call. Throws Damage.
  std::optional<trace_events::Step> read(std::string_view bytes, Sequence& sequence);

  // Whether some event's name or category was a number that the trace does not explain.
  bool has_lacked_names() const { return has_lacked_names_; }

 private:
  // The fields of one.
  struct Members {
    std::uint64_t type = 0;
    std::string_view name = {};
    std::optional<std::uint64_t> track = {};
    std::optional<Stamp> stamp = {};
    std::optional<ProtoField> value = {};
    // A LegacyEvent, for what only the JSON form has a word.
    std::optional<Message> legacy = {};
  };

  std::string_view interned_name(const SequenceState& state, Table table, std::uint64_t id);
  void add_category(std::string_view category);
  void add_flow(SpanPhase phase, std::uint64_t id);
  void add_flows(SpanPhase phase, const ProtoField& field, bool is_fixed);
  Members parse(std::string_view bytes, SequenceState& state);
  const Tracks::Track& track_of(const Members& event, const SequenceState& state);
  void set_counter(const Members& event, const Tracks::Track& track, SequenceState& state,
                   trace_events::Step& step);
  bool set_legacy(const Message& legacy, std::int32_t pid, trace_events::Step& step);

  Tracks* tracks_;
  Clocks* clocks_;
  Arguments arguments_;
  // What the step refers to.
  std::string category_;
  std::string id_;
  std::string tree_;
  std::vector<AttachedFlow> flows_;
  std::deque<std::string> flow_ids_;
  Tracks::Track thread_track_;
  bool has_lacked_names_ = false;
};

}  // namespace dtq::perfetto
