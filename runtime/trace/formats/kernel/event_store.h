// Holds the events of a kernel trace between reading and firing.
//
// Which probes a trace has, and which tracepoint is to tell each fact, depend on all that occurs in
// it. So a file is read to its end before the script is compiled, and its events wait here, sorted
// and, past the memory limit, on disk.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <bitset>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/abi/symbol.h"
#include "runtime/base/ordering/spilling_sorter.h"
#include "runtime/trace/formats/kernel/event.h"
#include "runtime/trace/formats/kernel/learned_format.h"
#include "runtime/trace/formats/kernel/marker_spans.h"
#include "runtime/trace/formats/kernel/task_census.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::kernel {

// The events of one name.
struct Kind {
  std::uint16_t index = 0;
  Role role = Role::tracepoint;
  TracepointFormat format = {};
  // Nothing if the trace gave the format.
  std::optional<LearnedFormat> learned = {};
  // For samples, in hertz; 0 if it is not known.
  std::uint64_t rate = 0;
  // Goes up with each change to the format. It is 0 until an event occurs.
  std::uint64_t version = 0;
  std::vector<Mention> mentions = {};
  // The field that holds what was written to trace_marker.
  std::optional<PayloadField> marker = {};
  std::size_t fixed_size = 0;
};

// What holds for the trace as a whole, as far as it has been read.
struct TraceFacts {
  // A reader sets these.
  std::string machine;
  std::optional<std::int64_t> wall_clock_offset;
  bool has_timestamps = true;
  bool is_system_wide = true;
  // These follow from the events.
  bool has_cpu = false;
  bool has_stacks = false;
  bool has_user_stacks = false;
  // By TaskRecord::Type.
  std::bitset<8> task_records;

  bool operator==(const TraceFacts&) const = default;
};

class EventStore {
 public:
  static constexpr std::size_t max_kinds = 8192;

  struct Stored {
    // Null for a TaskRecord, which is then the payload.
    const Kind* kind;
    Event event;
    std::string_view payload;
  };

  // `input` names the trace in messages.
  EventStore(std::string input, std::size_t memory_limit, TraceReport& report);

  // These throw Error past `max_kinds`.
  Kind& declare(TracepointFormat format);
  Kind& kind(std::string_view group, std::string_view name, Role role);

  void add(Kind& kind, const Event& event, std::string_view payload);
  void add(Kind& kind, const Event& event, std::span<const Value> values);
  void add(const Event& event, const TaskRecord& record);
  // ftrace writes a stack as an entry of its own, some time after the event that it belongs to.
  // This gives the entry's stacks to the task's latest event on that CPU.
  void attach_stacks(const Event& entry);
  void name_address(std::uint64_t address, Symbol symbol);

  void report_loss(Loss kind, std::string_view place, std::string_view cause,
                   std::uint64_t count = 1);
  void notice(const Notice& notice);

  // Lets take() have the events added so far, except for the last few, which may yet get a stack.
  void settle(std::size_t kept);
  // In time order; it lasts until the next call. Nothing may be added until this has given nothing.
  std::optional<Stored> take();
  void fix_types();
  void write_in_background() { sorter_.write_in_background(); }

  const std::string& input() const { return input_; }
  TraceFacts& facts() { return facts_; }
  TaskCensus& census() { return census_; }
  const MarkerNames& marker_names() const { return marker_names_; }
  const std::deque<Kind>& kinds() const { return kinds_; }
  // The sum of the kinds' versions.
  std::uint64_t version() const { return version_; }
  std::uint64_t event_count() const { return event_count_; }
  std::uint64_t settled_bytes() const { return settled_bytes_; }
  const Symbol* find_kernel_symbol(std::uint64_t address) const;

 private:
  // The start of a stored event. Its name, sampled frame, payload and stacks follow.
  struct Header {
    TaskId task;
    std::int32_t cpu;
    std::uint32_t payload_size;
    std::uint32_t frame_size;
    std::uint32_t stack_size;
    std::uint16_t kind;
    std::uint8_t name_size;
    std::uint8_t flags;
  };

  struct Recent {
    Time time = 0;
    Header header = {};
    // Its name, sampled frame and payload.
    ByteBuffer bytes;
    std::string stack;
    std::string user_stack;
  };

  Kind& add_kind(TracepointFormat format, Role role);
  void note_change(Kind& kind);
  void note_tasks(const Kind& kind, const Event& event, std::string_view payload);
  void hold(std::uint16_t kind, const Event& event, std::string_view payload);
  void set_stacks(Recent& recent, const Event& event);
  void settle_oldest();

  std::string input_;
  TraceReport* report_;
  TraceFacts facts_;
  TaskCensus census_;
  MarkerNames marker_names_;
  std::deque<Kind> kinds_;
  std::map<std::tuple<std::string, std::string, Role>, Kind*> learned_kinds_;
  boost::unordered_flat_map<std::uint64_t, Symbol> kernel_symbols_;
  bool has_fixed_types_ = false;
  std::uint64_t version_ = 0;

  // A ring, indexed by the events' numbers.
  std::vector<Recent> recent_;
  std::uint64_t event_count_ = 0;
  std::uint64_t settled_count_ = 0;
  std::uint64_t settled_bytes_ = 0;
  SpillingSorter sorter_;
  ByteBuffer settling_;
  std::string packed_;
  std::string widened_;
};

}  // namespace dtq::kernel
