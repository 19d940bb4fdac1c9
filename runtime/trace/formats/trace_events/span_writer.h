// What the readers of Chrome's JSON and of Perfetto's track events share: the terms of the Trace
// Event Format. Both go through their events twice: when the trace is opened, for its probes and
// fields, and when the plan is known, for the events themselves.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/probe.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/text_hash.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/records/field_columns.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/schema.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/span_step.h"

namespace dtq::trace_events {

// Where an event's own arguments are in the table.
inline constexpr std::string_view arguments = "args.";

// For a letter of `ph`. Nothing for metadata, objects, samples, memory dumps and so on.
std::optional<SpanPhase> phase_of(char letter);

// What becomes of a span's `flow_in` and `flow_out`.
std::optional<SpanPhase> phase_of_directions(bool is_in, bool is_out);

// One event, whose arguments are the table's record.
struct Step {
  SpanPhase phase;
  std::string_view category = {};
  std::string_view name = {};
  // In Contents::tracks.
  std::uint32_t track = 0;
  // Set for asynchronous spans that nest as slices do, so that their ends need no name: what they
  // share.
  std::optional<std::uint64_t> nest = {};
  std::span<const AttachedFlow> flows = {};

  // The survey has no use for the rest.
  Time time = 0;
  // Of a complete slice that had finished.
  std::optional<Time> duration = {};
  std::string_view id = {};
  // What the steps of one tree of asynchronous spans share, or those of flows of one name.
  std::string_view tree = {};
  bool binds_next = false;
  // If set, it stands for the category and the name.
  std::optional<std::uint32_t> type = {};
};

class SpanWriter {
 public:
  SpanWriter(Contents& contents, records::FieldTable& table, const SourceContext& context);

  // Learns an event's type and fields. The events may be surveyed again after end_survey().
  void survey(const Step& step, const records::Place& place);
  void end_survey();

  // The two halves of that, for a reader that looks at arguments only where the script may read
  // them. A type is a place in Contents::types; an end that has no begin and no name has none.
  std::optional<std::uint32_t> meet(const Step& step, bool has_flows);
  void note_fields(std::optional<std::uint32_t> type, const records::Place& place);
  // Whether all the types that are named have a field at or below the path.
  bool is_known(std::string_view path);
  // Whether a description has matched the type's probes, or those of one that shares its fields.
  bool is_named(std::uint32_t type) {
    return family_of(type).schema.is_named(by_number_[type].kind);
  }
  // From start() on.
  bool reads_fields(std::uint32_t type) { return family_of(type).columns->reads(by_number_[type]); }

  // As in Discovery. `survey_again` is called if the field may be among those that were left out
  // for their number.
  void discover(const ProbeName& pattern);
  template <typename Survey>
  void discover_field(std::string_view path, Survey survey_again) {
    if (seek(path)) {
      survey_again();
    }
    settle(path);
  }

  // Gives the fields that the script reads.
  std::vector<records::FieldId> start(const CapturePlan& plan);

  void add(const Step& step, const records::Place& place, EventBlock& events);

 private:
  // The fields of spans, or of flows.
  struct Family {
    records::Schema schema;
    std::optional<records::FieldColumns> columns = {};
  };

  // The hash of each one's name, and its type.
  using Begun = std::vector<std::pair<std::uint64_t, records::RecordType>>;

  // Its texts are those of the contents, if it is kept.
  struct TypeName {
    EventType::Role role;
    std::string_view category;
    std::string_view name;

    bool operator==(const TypeName& other) const {
      return role == other.role && is_same_name(name, other.name) &&
             is_same_name(category, other.category);
    }
    friend std::size_t hash_value(const TypeName& type) {
      return TextHash()(type.name) + (TextHash()(type.category) * 3) + static_cast<int>(type.role);
    }
  };

  Family& family_of(SpanPhase phase) { return families_[is_flow(phase) ? 1 : 0]; }
  Family& family_of(std::uint32_t type) {
    return families_[contents_->types[type].role == EventType::Role::flow ? 1 : 0];
  }
  records::RecordType type_of(const Step& step);
  std::optional<records::RecordType> type_of_end(const Step& end, Begun& begun);
  std::optional<records::RecordType> surveyed_type(const Step& step);
  bool seek(std::string_view path);
  void settle(std::string_view path);

  Contents* contents_;
  records::FieldTable* table_;
  TraceReport* report_;
  std::array<Family, 2> families_;
  boost::unordered_flat_map<TypeName, records::RecordType> types_;
  std::vector<records::RecordType> by_number_;
  // By track, and by nest. An end event has no need of a name, so its arguments go with its begin
  // event's.
  std::vector<Begun> begun_;
  boost::unordered_flat_map<std::uint64_t, Begun> nests_;
  std::uint64_t place_ = 0;
};

}  // namespace dtq::trace_events
