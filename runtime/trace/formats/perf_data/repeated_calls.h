// Nearly every sample of raw_syscalls is like one before it but for its time and its values. This
// remembers what the decoder has made of each call, and does the same again in a loop that calls
// nothing. It stops at the first sample that differs in any other way.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/perf_data/event_table.h"
#include "runtime/trace/formats/perf_data/sample_layout.h"
#include "runtime/trace/model/call_tracepoint.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq::perf {

class RepeatedCalls {
 public:
  // A sample that the decoder has checked. It was only counted as its type, and `want` is what was
  // done with it as a call. The entries and the returns that are learnt must have one layout.
  void learn(std::string_view record, std::size_t payload_offset, EventIndex event,
             const SampleLayout& layout, const CallTracepoint& call, std::uint32_t number,
             const Want& want);

  // Takes the records that follow such a sample, whose stamp is `like`, and begin before `last`.
  // Moves `next` and the stamp's time, and gives their number.
  std::uint64_t repeat(const char*& next, const char* last, const char* end, EventHeader& like,
                       EventBlock& events) const;

 private:
  // Besides a number of words.
  static constexpr std::uint8_t unknown = 0xff;
  static constexpr std::uint8_t skipped = 0xfe;

  // In a record.
  struct Offsets {
    std::uint32_t id, task, cpu, time, payload, number;

    bool operator==(const Offsets&) const = default;
  };
  struct Side {
    std::uint64_t id = 0;
    // Of its records' headers, all but the flags.
    std::uint64_t header = 0;
  };

  std::optional<Offsets> offsets_;
  // Of entries and of returns.
  std::array<Side, 2> sides_;
  std::array<EventIndex, 2> events_ = {};
  // By Calls::index_of().
  std::vector<std::uint8_t> habits_ =
      std::vector<std::uint8_t>(std::size_t{2} * unknown_call, unknown);
};

}  // namespace dtq::perf
