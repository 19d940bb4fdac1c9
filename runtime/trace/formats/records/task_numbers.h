#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::records {

// Turns what a trace calls a process or a thread into a pid or a tid. A name, or a number wider
// than 32 bits, gets a stand-in from above the ids that any kernel hands out.
class TaskNumbers {
 public:
  static constexpr std::int32_t first_stand_in = 1'000'000'000;

  [[gnu::always_inline]] std::int32_t number(const Value& value) {
    const std::uint64_t plain = plain_digits(value.text).value_or(first_stand_in);
    return plain < first_stand_in ? static_cast<std::int32_t>(plain) : number_slowly(value);
  }

  // Gives the number that each of the other's stand-ins has here.
  std::vector<std::int32_t> absorb(const TaskNumbers& other);
  // What a stand-in stands for; empty for any other number.
  std::string_view label(std::int32_t number) const;
  // Empty if there are no stand-ins.
  void report(std::string_view input_name, TraceReport& report) const;

 private:
  std::int32_t number_slowly(const Value& value);
  std::int32_t stand_in(std::string_view label);

  std::deque<std::string> labels_;
  std::unordered_map<std::string_view, std::int32_t> numbers_;
};

}  // namespace dtq::records
