#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/base/input/whole_lines.h"
#include "runtime/trace/formats/strace/record.h"

namespace dtq::strace {

// The lines of a block that are a known call, or its resumed part, whatever has come before them.
// That is nearly all. They are kept small, since they pass from one processor's cache to another's.
class PlainCalls {
 public:
  // The index outlives this.
  void prepare(Layout layout, const CallIndex& calls) {
    layout_ = layout;
    calls_ = &calls;
  }

  void decode(const WholeLines& lines);

  // Sets what parse_record() would, but for the name, and the call. `text` is where the line
  // begins. False if it is not one of these.
  bool load(std::size_t line, const char* text, Record& record) const {
    const Packed& packed = lines_[line];
    if (packed.call == nullptr) {
      return false;
    }
    record.kind = packed.kind;
    record.leader.layout = layout_;
    record.leader.tid = packed.tid;
    record.leader.thread_name = packed.thread_name.in(text);
    record.leader.stamp = packed.stamp;
    record.leader.since_previous_line = packed.since_previous_line;
    record.arguments = packed.arguments.in(text);
    record.ending = packed.ending;
    record.has_last_argument = packed.has_last_argument;
    record.result = packed.result;
    record.error = packed.error.in(text);
    record.remark = packed.remark.in(text);
    record.duration = packed.has_duration ? std::optional(packed.duration) : std::nullopt;
    record.call = packed.call;
    return true;
  }

 private:
  // Of a line.
  struct Part {
    std::uint16_t start;
    std::uint16_t size;

    std::string_view in(const char* line) const { return {line + start, size}; }
  };

  struct Packed {
    const Call* call;
    Time stamp;
    Time since_previous_line;
    Time duration;
    Word result;
    std::int32_t tid;
    Part thread_name;
    Part arguments;
    Part error;
    Part remark;
    RecordKind kind;
    Ending ending;
    bool has_last_argument;
    bool has_duration;
  };

  const Call* parse(std::string_view line, Record& record) const;

  Layout layout_;
  const CallIndex* calls_ = nullptr;
  std::vector<Packed> lines_;
};

}  // namespace dtq::strace
