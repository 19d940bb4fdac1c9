// The kernel's two kinds of system call tracepoint. raw_syscalls:sys_enter and sys_exit fire for
// every call, and give its number. The `syscalls` group has a pair for each call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq {

inline constexpr std::size_t max_call_arguments = 6;
inline constexpr Word max_errno = 4095;

// Marks a call's number that lies outside the range of event_kinds.h, as -1 does. The other bits
// count from the least such number.
inline constexpr std::uint32_t far_call = 1U << 31;
inline constexpr Word least_far_call = -(1 << 20);

// Of a 32-bit call, any negative result that is no error is an address in the upper half.
constexpr Word narrow_result(Word bits) {
  const auto low = static_cast<std::int32_t>(bits);
  return low >= -max_errno ? Word{low} : Word{static_cast<std::uint32_t>(low)};
}

class CallTracepoint {
 public:
  // Nothing if the format is of neither kind.
  static std::optional<CallTracepoint> recognise(const TracepointFormat& format);

  bool is_return() const { return is_return_; }
  // Empty for raw_syscalls.
  const std::string& call_name() const { return call_name_; }
  bool has_memory() const { return !buffers_.empty(); }
  bool is_narrow() const { return number_.size == 4; }

  // For one with a name: the number that Calls has given to that.
  void set_number(std::uint32_t number) { own_number_ = number; }

  // Where the number is, if it and all the values are words that follow one another.
  std::optional<std::size_t> plain_offset() const;

  // As in Calls.
  [[gnu::always_inline]] std::uint32_t number(std::string_view payload) const {
    if (own_number_ != 0) {
      return own_number_;
    }
    const Word number = number_.number(payload);
    if (number < least_far_call || number >= least_far_call + far_call) {
      return unknown_call;
    }
    return number >= 0 && number < unknown_call ? number : (number - least_far_call) | far_call;
  }

  // Adds the call's entry or return, with its words up to the highest bit of `wanted_words`.
  void add(EventHeader header, std::string_view payload, std::uint8_t wanted_words,
           bool wants_memory, EventBlock& events) const;

 private:
  // Bytes that the kernel copied from where an argument points.
  struct Buffer {
    std::size_t argument;
    PayloadField bytes;
  };

  void add_memory(const Buffer& buffer, std::string_view payload, EventBlock& events) const;

  bool is_return_ = false;
  std::uint32_t own_number_ = 0;
  PayloadField number_;
  std::string call_name_;
  // The arguments, or the result.
  std::vector<PayloadField> values_;
  std::vector<Buffer> buffers_;
};

}  // namespace dtq
