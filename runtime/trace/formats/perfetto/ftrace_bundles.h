#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/formats/perfetto/clocks.h"
#include "runtime/trace/formats/perfetto/compact_sched.h"
#include "runtime/trace/formats/perfetto/omissions.h"
#include "runtime/trace/formats/perfetto/sequence.h"
#include "runtime/trace/formats/perfetto/tracepoints.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"

namespace dtq::perfetto {

// A bundle has the kernel's events of one CPU, in order, and follows that CPU's last bundle.
class FtraceBundles {
 public:
  FtraceBundles(Contents& contents, Clocks& clocks) : clocks_(&clocks), tracepoints_(contents) {}

  // Learns the kinds of its events. Both throw Damage.
  void survey(std::string_view bytes, const SequenceState& state, Omissions& omissions);
  void decode(std::string_view bytes, const SequenceState& state, EventBlock& events);

 private:
  // All of one but its events.
  struct Bundle {
    std::int32_t cpu = unknown_cpu;
    ClockId clock = boot_clock;
    std::string_view compact = {};
    bool follows_loss = false;
    bool has_errors = false;
    // One moment, by its own clock and since the boot.
    std::optional<std::uint64_t> own_time = {};
    std::optional<std::uint64_t> boot_time = {};
  };

  // The task on a CPU, as the compact switches tell.
  struct Running {
    std::int32_t tid = unknown_id;
    std::optional<Word> priority = {};
    std::string name = "<unknown>";
  };

  Bundle parse(std::string_view bytes);
  Tracepoints::Kind& kind_of(const CompactSched::Entry& entry);
  std::span<const kernel::Value> values_of(const CompactSched::Entry& entry,
                                           const Running& running);
  Time time_of(std::uint64_t time, const Bundle& bundle, EventBlock& events);
  void add_compact(const CompactSched::Entry& entry, const Bundle& bundle, Running& running,
                   EventBlock& events);
  void follow_renaming(std::uint32_t id, std::int32_t tid, std::span<const kernel::Value> values);

  Clocks* clocks_;
  Tracepoints tracepoints_;
  std::optional<std::uint64_t> last_tie_;
  // By CPU.
  std::map<std::int32_t, Running> running_;
  std::vector<kernel::Value> values_;
};

}  // namespace dtq::perfetto
