// Makes up a format and payloads for events that come as names and values, so that they reach the
// providers in the same form as the kernel's own.
//
// A payload is a count of slots, the slots, and then the text. A slot holds a field both as a
// number and as text, so what was packed stays good when a later event turns the field into text.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/kernel/event.h"
#include "runtime/trace/providers/tracepoint_format.h"

namespace dtq::kernel {

class LearnedFormat {
 public:
  static constexpr std::size_t max_fields = 256;
  // Of all the text of one event. A payload's offsets have 16 bits.
  static constexpr std::size_t max_text = std::size_t{60} << 10;

  struct Outcome {
    // A field was added, or changed its type.
    bool has_changed = false;
    // A value was left out for one of the limits above.
    bool is_partial = false;
  };

  // Adds to `format` the fields that are new. Of two values with one name the first counts.
  Outcome pack(std::span<const Value> values, TracepointFormat& format, std::string& payload);

  // From here on no field changes its type: an integer that is given as text is missing.
  void fix_types() { may_change_types_ = false; }

  // A payload that was packed when there were fewer fields, with a slot for each of today's.
  std::string_view widen(std::string_view payload, std::string& scratch) const;

  // Whether the event had the field. The payload must have all the slots.
  static bool has(std::string_view payload, const PayloadField& field);
  static void set_integer(std::string& payload, const PayloadField& field, Word number);

 private:
  struct Slot {
    std::string name;
    Value::Type type;
    bool is_common;
    // In the format's list.
    std::size_t position;
  };

  std::size_t find_slot(std::string_view name, std::size_t likely) const;
  void add_slot(const Value& value, TracepointFormat& format);
  void make_text(std::size_t index, TracepointFormat& format);
  Outcome learn(std::span<const Value> values, TracepointFormat& format);

  std::vector<Slot> slots_;
  // The slot of each value of the latest event.
  std::vector<std::size_t> indexes_;
  bool may_change_types_ = true;
};

}  // namespace dtq::kernel
