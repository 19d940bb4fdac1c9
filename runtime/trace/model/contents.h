// What a reader says about its trace, and what it is told of the script's needs in return.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/frame.h"
#include "runtime/abi/probe.h"
#include "runtime/abi/symbol.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/call_tracepoint.h"
#include "runtime/trace/model/counters.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq {

// What the script needs of some events.
struct Want {
  // If not, they need only be counted.
  bool is_wanted = true;
  // Whether the script fires on them, or on probes that need them, and not only follows threads.
  bool is_used = true;
  // Whether they may be marked `plain_event`.
  bool is_plain = false;
  bool payload = true;
  bool memory = true;
  bool stacks = true;
  // One bit for each of a call's words that is read. For other events, any bit means all.
  std::uint8_t words = 0xff;
  // Those of its words that are used as numbers, and not only as the addresses of memory.
  std::uint8_t numeric_words = 0;
  // For records and spans.
  ColumnMask columns = ~ColumnMask{0};
};

// The words of a sample, and of a tracepoint that perf has recorded. A reader may add more.
enum Measure : std::uint8_t { measure_ip, measure_addr, measure_period };

// All the events of one name.
struct EventType {
  enum class Role : std::uint8_t {
    tracepoint,
    sample,
    record,
    slice,
    async_span,
    instant,
    counter,
    flow
  };

  Role role = Role::tracepoint;
  // For tracepoints and samples, event:GROUP::NAME. A span has no last part, which is up to its
  // role.
  ProbeName name = {};
  Want want = {};

  // For records and spans: their fields. It is the catalogue's, and the reader may add to it.
  const Signature* signature = nullptr;
  // For spans: whether flows are attached to any of them.
  bool has_flows = false;

  // The rest is for tracepoints and samples. The format's names are the kernel's own.
  TracepointFormat format = {};
  // The words that are fields, by name.
  std::vector<std::pair<std::string, std::size_t>> measures = {};
  // A tracer with names of its own tells each event twice: as it is, and in the kernel's terms.
  bool fires_event = true;
  bool feeds_providers = true;
  // Whether a thread's stack in it is the one with which the thread leaves its CPU.
  bool marks_departure = false;
  // What was sampled, if that is a counter.
  std::optional<CounterSpec> counter = {};
  // Set if its samples are the ones that stand for time: in hertz, or 0 for no fixed rate.
  std::optional<std::uint64_t> clock_rate = {};
  // Set by the pipeline if its events tell of system calls.
  std::optional<CallTracepoint> call = {};

  bool has_measure(Measure measure) const {
    return std::ranges::any_of(measures,
                               [&](const auto& named) { return named.second == measure; });
  }
};

// A trace's system calls. The `number` of one is as in event_kinds.h, or is given by name().
struct Calls {
  // By entry and return.
  using Sides = std::array<bool, 2>;

  struct Named {
    std::string name;
    Sides sides;
  };

  static std::uint64_t index_of(std::uint64_t number, bool is_return) {
    return (2 * number) + (is_return ? 1 : 0);
  }

  const Want& want(std::uint32_t number, bool is_return) const {
    static constexpr Want everything;
    return number < wants.size() / 2 ? wants[index_of(number, is_return)] : everything;
  }

  // Gives the number by which a call of that name is told.
  std::uint32_t name(std::string_view call, Sides sides);

  // Which of them come by the kernel's numbers.
  Sides numbered = {};
  // Those that come by name, from `call_numbers` on.
  std::deque<Named> named = {};
  std::map<std::string, std::uint32_t, std::less<>> numbers = {};
  bool has_memory = false;
  // Whether the kernel has 32 bits.
  bool is_narrow = false;
  // By index_of().
  std::vector<Want> wants = {};
};

// What a trace tells about its tasks. It decides which probes exist.
struct TaskFacts {
  bool forks = false;
  bool names = false;
  bool exec_paths = false;
  bool execs = false;
  // These, and the paths, are then taken from the calls to execve.
  bool exec_failures = false;
  bool exits = false;
  bool signals_sent = false;
  bool signals_handled = false;
  bool switches_out = false;
  bool switches_in = false;
  bool wakeups = false;
  // Whether it covers all that ran on its CPUs, and not only chosen tasks.
  bool is_system_wide = false;
  // Whether a task is seen up to its last switch, though not all tasks may be.
  bool sees_last_switch = false;
  // A tracer's log tells when a thread starts, has nothing of one after its exit, and tells the
  // exit of a process's first thread last. A tid of 0 is no idle thread there.
  bool is_tracer_log = false;

  bool operator==(const TaskFacts&) const = default;
};

// What is known of the order in which a trace's events come.
enum class Arrival : std::uint8_t {
  // The order of the file is the only one.
  as_read,
  // The reader tells up to where they are complete, or when a round ends.
  promised,
  // In order, give or take what a window of some megabytes holds.
  nearly_sorted,
  unsorted,
};

struct Contents {
  struct Track {
    std::int32_t pid;
    std::int32_t tid;
    // Either may be empty.
    std::string process = {};
    std::string thread = {};
    // Whether it is the kernel's task of that tid, whose other events are in the trace too.
    bool is_task = false;
  };

  struct CpuPlace {
    std::optional<Word> node;
    std::optional<Word> chip;
  };

  // Names the trace in messages.
  std::string name = {};
  TraceInfo info = {};
  // For Source::advice(), by what is missing.
  std::span<const std::pair<std::string_view, std::string_view>> advice = {};

  Arrival arrival = Arrival::unsorted;
  // The most bytes of events that wait for earlier ones, unless they are `unsorted`.
  std::size_t window = std::size_t{64} << 20;
  // How long in all a pipe may keep dtq waiting before the events so far fire. Zero for ever.
  std::chrono::milliseconds patience = {};
  // Why an event would come too late to be put in its place.
  std::string_view late_cause = "out of order in a pipe that was still being written";

  // An event's `number` is a place in this, which only grows.
  std::deque<EventType> types = {};
  Calls calls = {};
  TaskFacts tasks = {};
  // The threads of spans.
  std::vector<Track> tracks = {};
  // Unless it `is_learned`: one of each kind of the markers of span_marker.h.
  std::vector<std::string> markers = {};

  // What every probe has.
  bool has_cpu = false;
  bool has_stacks = false;
  bool has_user_stacks = false;
  bool has_nodes = false;
  bool has_chips = false;
  std::function<CpuPlace(std::int32_t cpu)> place_of = {};

  // Its threads are whatever a program has called them: a tid is unique only within a pid, and none
  // ever ends.
  bool has_named_threads = false;
  // Its types, and all that it tells of tasks, are known only as far as its events have been read.
  bool is_learned = false;
  // Its tracepoints give only a tid, as those of a learnt trace may; see TaskFinder.
  bool has_bare_tids = false;
  bool has_loose_stacks = false;
  bool has_unpaired_spans = false;
  // Whether the user has overruled what the trace says.
  bool is_architecture_given = false;

  // Whether it tells where code is, so that addresses can be named from this machine's files.
  bool has_mappings = false;
  // For naming the kernel's addresses: which kernel it was, and the names that the trace gives.
  std::string kernel_build_id = {};
  std::string kernel_release = {};
  boost::unordered_flat_map<std::uint64_t, Symbol> kernel_symbols = {};

  // Whether the script needs events that tell where code is, and switches apart from tracepoints.
  bool wants_code = true;
  bool wants_switches = true;
  bool wants_flows = true;

  // A reader adds one for a new tracepoint or sample, or when it changes a type or a fact.
  std::uint64_t version = 0;
  // Brings the wants up to date, for a reader that has added a type or a call.
  std::function<void()> plan = [] {};

  void notice(TraceReport& report, const Notice& notice) const {
    report.add_notice(notice.about(name));
  }
};

}  // namespace dtq
