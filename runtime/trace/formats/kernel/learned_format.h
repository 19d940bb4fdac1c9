// Makes up a format and payloads for events that come as names and values, so that they reach the
// providers in the same form as the kernel's own. See PayloadField::Slot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/byte_buffer.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq::kernel {

// One field of an event that comes without a format.
struct Value {
  enum class Type : std::uint8_t {
    // An integer as long as every value of the field is a number, and otherwise text.
    guessed,
    integer,
    unsigned_integer,
    // Its number is the bits of a double.
    real,
    text,
    // The field is text, but this event lacks it.
    missing_text,
  };

  std::string_view name;
  Type type = Type::guessed;
  // An integer that has no number is missing.
  std::optional<Word> number = {};
  std::string_view text = {};
  // Whether it is not the event's own, and so has no argN.
  bool is_common = false;
};

class LearnedFormat {
 public:
  static constexpr std::size_t max_fields = 256;
  // Of all the text of one event. A payload's offsets have 16 bits.
  static constexpr std::size_t max_text = std::size_t{60} << 10;

  // Finds each value's slot. False if there is something to learn from them first.
  bool place(std::span<const Value> values);
  // Adds to `format` the fields that are new, and changes those that have turned out to be text.
  void learn(std::span<const Value> values, TracepointFormat& format);
  // For the values that were last placed or learnt. Of two with one name the first counts. False if
  // any was left out for one of the limits above.
  bool pack(std::span<const Value> values, ByteBuffer& payload) const;

 private:
  struct Known {
    std::string name;
    bool is_guessed;
    bool is_real;
    bool is_common;
    // In the format's list.
    std::size_t position;
  };

  bool place(const Value& value, std::size_t& slot) const;

  // By slot.
  std::vector<Known> fields_;
  // The slot of each value of the latest event.
  std::vector<std::size_t> slots_;
};

}  // namespace dtq::kernel
