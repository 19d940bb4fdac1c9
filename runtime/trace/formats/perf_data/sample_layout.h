// A sample is a row of optional parts, in a fixed order. Its event's `sample_type` says which are
// there. The first few are one word each, so their offsets are known before any sample is read.
// The kernel's other records end in a trailer, which has some of the same parts in another order.
#pragma once

#include <linux/perf_event.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/perf_data/cursor.h"
#include "runtime/trace/formats/perf_data/record.h"
#include "runtime/trace/providers/task_tracker.h"
#include "runtime/trace/providers/tracepoint_format.h"

namespace dtq::perf {

inline constexpr std::int32_t unknown_cpu = -1;

// Where and when the kernel wrote a record.
struct Stamp {
  TaskId task;
  std::int32_t cpu = unknown_cpu;
  // 0 if there is none, as in the records that perf makes up.
  Time time = 0;
};

// The numbers in a sample, other than its stamp, in a layout that is the same for every event.
struct Measures {
  static constexpr std::size_t max_values = 16;

  Word ip, kernel_pc, user_pc, addr, period, weight, data_src, transaction, phys_addr, cgroup,
      data_page_size, code_page_size;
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

// Where the parts are in a tracepoint's sample, counted from the start of its header.
struct TracepointShape {
  std::uint32_t task_at = 0;
  std::uint32_t time_at = 0;
  // 0 if there is none.
  std::uint32_t cpu_at = 0;
  // The call chain, if there is one, and then the payload's size and the payload.
  std::uint32_t tail_at = 0;
  bool has_chain = false;

  bool operator==(const TracepointShape&) const = default;
};

class SampleLayout {
 public:
  explicit SampleLayout(const perf_event_attr& attr);

  bool has(std::uint64_t parts) const { return (attr_.sample_type & parts) != 0; }

  // Where the event's id is: from the start of a sample, and from the end of any other record.
  std::optional<std::size_t> id_offset() const;
  std::optional<std::size_t> id_offset_from_end() const;

  // Gives the tracepoint payload, which may be empty. False if the sample does not fit the layout.
  bool check(std::string_view sample, std::string_view& payload) const {
    if (!is_simple_) {
      return check_slowly(sample, payload);
    }
    std::size_t end = fixed_size_;
    if (has(PERF_SAMPLE_CALLCHAIN)) {
      if (sample.size() < end + word || load<std::uint64_t>(sample, end) > sample.size()) {
        return false;
      }
      end += word + (load<std::uint64_t>(sample, end) * word);
    }
    if (!has(PERF_SAMPLE_RAW)) {
      return sample.size() == end;
    }
    const std::size_t start = end + sizeof(std::uint32_t);
    if (sample.size() < start) {
      return false;
    }
    payload = {sample.data() + start, sample.size() - start};
    return load<std::uint32_t>(sample, end) == payload.size();
  }

  // Nothing unless samples have a task, a time and a payload, and no part of which that cannot
  // tell.
  std::optional<TracepointShape> tracepoint_shape() const;

  // These need a sample that has passed check().
  Stamp stamp(std::string_view sample) const { return stamp_at(sample, in_sample_); }
  // Returns how many bytes of `measures` it has filled.
  std::size_t measure(const Record& sample, Measures& measures) const;
  StackParts stack_parts(std::string_view sample) const;

  // The Measures that samples have, as fields. `group_size` bounds the number of counters.
  std::vector<PayloadField> measure_fields(std::size_t group_size) const;

  std::size_t trailer_size() const { return trailer_size_; }
  // `record` must be at least that long.
  Stamp trailer_stamp(std::string_view record) const;

 private:
  static constexpr std::size_t word = sizeof(std::uint64_t);
  static constexpr std::size_t absent = ~std::size_t{0};

  struct StampOffsets {
    std::size_t task = absent;
    std::size_t time = absent;
    std::size_t cpu = absent;
  };

  struct Tail {
    std::string_view payload;
    StackParts stack;
    Measures measures = {};
    std::size_t value_count = 0;
  };

  static Stamp stamp_at(std::string_view bytes, const StampOffsets& offsets) {
    Stamp stamp;
    if (offsets.task != absent) {
      stamp.task = {load<std::int32_t>(bytes, offsets.task),
                    load<std::int32_t>(bytes, offsets.task + sizeof(std::int32_t))};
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
  bool check_slowly(std::string_view sample, std::string_view& payload) const;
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
