#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/byte_buffer.h"
#include "runtime/trace/formats/kernel/event_text.h"
#include "runtime/trace/formats/kernel/learned_format.h"
#include "runtime/trace/formats/perfetto/ftrace_schema.h"
#include "runtime/trace/formats/perfetto/message.h"
#include "runtime/trace/formats/perfetto/sequence.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"

namespace dtq::perfetto {

// Fields of FtraceEvent.
enum FtraceId : std::uint16_t {
  sched_switch_id = 4,
  sched_waking_id = 20,
  task_rename_id = 236,
  sched_process_exec_id = 237,
  generic_id = 327,
};

// Empty if there is no such value.
std::string_view text_among(std::span<const kernel::Value> values, std::string_view name);

// The kinds of the kernel's events in a trace. It turns their messages into payloads.
class Tracepoints {
 public:
  struct Kind {
    FtraceSchema schema;
    // In Contents::types, once an event of it has been learnt.
    std::optional<std::uint32_t> number = {};
    kernel::LearnedFormat format = {};
  };

  explicit Tracepoints(Contents& contents) : contents_(&contents) {}

  // From a GenericEventDescriptor.
  void describe(std::string_view descriptor);
  // For the field of an FtraceEvent that holds the event. Null if dtq does not know it.
  Kind* find(const ProtoField& event);

  // They last until the next call.
  std::span<const kernel::Value> values_of(const Kind& kind, const ProtoField& event,
                                           const SequenceState& state);

  void learn(Kind& kind, std::span<const kernel::Value> values);

  // If not, it has been counted.
  bool is_wanted(const Kind& kind, EventBlock& events) const;
  void add(Kind& kind, EventHeader header, std::span<const kernel::Value> values,
           EventBlock& events);

 private:
  Kind* keep(FtraceSchema schema);
  void add_generic_value(std::string_view field);
  void add_value(const FtraceField& field, std::string_view name, const ProtoField& value,
                 const SequenceState& state);
  void note_marker(std::string_view text);

  Contents* contents_;
  std::deque<Kind> kinds_;
  boost::unordered_flat_map<std::uint32_t, Kind*> by_id_;
  // Of the events that spell out their names.
  kernel::ByName<Kind*> generic_;
  boost::unordered_flat_set<std::string> marker_keys_;
  std::vector<kernel::Value> values_;
  ByteBuffer payload_;
};

}  // namespace dtq::perfetto
