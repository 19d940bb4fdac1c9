// A sample is a row of optional parts, in a fixed order. Its event's `sample_type` says which are
// there. The first few are one word each, so their offsets are known before any sample is read.
// The kernel's other records end in a trailer, which has some of the same parts in another order.
#pragma once

#include <linux/perf_event.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/input/cursor.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"

namespace dtq::perf {

// The numbers in a sample, other than its stamp. They are its event's words.
struct Measures {
  static constexpr std::size_t max_values = 16;

  Word ip, addr, period, weight, data_src, transaction, phys_addr, cgroup, data_page_size,
      code_page_size;
  // The counters of the event's group.
  std::array<Word, max_values> values;
};

// What a sample holds of its thread's stacks.
struct StackParts {
  std::string_view call_chain = {};
  // For `--call-graph dwarf`: the registers of user mode, and the stack from their pointer up.
  std::string_view registers = {};
  std::string_view copy = {};
  bool is_narrow = false;
  bool is_cut = false;
};

class SampleLayout {
 public:
  static constexpr std::size_t absent = ~std::size_t{0};

  struct StampOffsets {
    std::size_t task = absent;
    std::size_t time = absent;
    std::size_t cpu = absent;
  };

  explicit SampleLayout(const perf_event_attr& attr);

  bool has(std::uint64_t parts) const { return (attr_.sample_type & parts) != 0; }

  // Where the event's id is: from the start of a sample, and from the end of any other record.
  std::optional<std::size_t> id_offset() const;
  std::optional<std::size_t> id_offset_from_end() const;

  // Gives the tracepoint payload, which may be empty. False if the sample does not fit the layout.
  bool check(std::string_view sample, std::string_view& payload) const;

  // Whether the payload is at one offset in every sample, and ends it.
  bool has_rigid_payload() const {
    return is_simple_ && has(PERF_SAMPLE_RAW) && !has(PERF_SAMPLE_CALLCHAIN);
  }

  // Where and when the kernel wrote it. The time is 0 if there is none, as in the records that perf
  // makes up. These need a sample that has passed check().
  [[gnu::always_inline]] EventHeader stamp(std::string_view sample) const {
    return stamp_at(sample, in_sample_);
  }
  StampOffsets stamp_offsets() const { return in_sample_; }
  // Gives those of `measures` that it has filled.
  std::span<const Word> measure(std::string_view sample, Measures& measures) const;
  StackParts stack_parts(std::string_view sample) const;

  // The names of the Measures that samples have, and their words. `group_size` bounds the number of
  // counters.
  std::vector<std::pair<std::string, std::size_t>> measure_names(std::size_t group_size) const;
  // As for EventHeader.
  std::uint8_t missing_measures() const;

  std::size_t trailer_size() const { return trailer_size_; }
  // `record` must be at least that long.
  EventHeader trailer_stamp(std::string_view record) const;

 private:
  static constexpr std::size_t word = sizeof(std::uint64_t);

  struct Tail {
    std::string_view payload;
    StackParts stack;
    // Only if the layout is not simple.
    std::optional<Measures> measures;
    std::size_t value_count = 0;
  };

  [[gnu::always_inline]] static EventHeader stamp_at(std::string_view bytes,
                                                     const StampOffsets& offsets) {
    EventHeader stamp;
    if (offsets.task != absent) {
      stamp.pid = load<std::int32_t>(bytes, offsets.task);
      stamp.tid = load<std::int32_t>(bytes, offsets.task + sizeof stamp.pid);
    }
    if (offsets.cpu != absent) {
      stamp.cpu = load<std::int32_t>(bytes, offsets.cpu);
    }
    if (offsets.time != absent) {
      stamp.time = load<Time>(bytes, offsets.time);
    }
    return stamp;
  }

  std::size_t offset_after(std::uint64_t earlier_parts, std::uint64_t part) const;
  bool read_tail(std::string_view sample, Tail& tail) const;
  void read_last_parts(Cursor& cursor, Measures& measures) const;
  void read_counters(Cursor& cursor, Tail& tail) const;
  void skip_branches(Cursor& cursor) const;
  Word read_if(std::uint64_t part, Cursor& cursor) const;

  perf_event_attr attr_;
  // Whether a sample is only one-word parts, and perhaps a call chain and a payload.
  bool is_simple_;
  std::size_t fixed_size_;
  StampOffsets in_sample_;
  std::size_t trailer_size_ = 0;
  StampOffsets in_trailer_;
};

}  // namespace dtq::perf
