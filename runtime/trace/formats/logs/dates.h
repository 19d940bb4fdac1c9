#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/trace/model/read_options.h"

namespace dtq::logs {

inline constexpr std::int64_t nanoseconds_per_day = std::int64_t{86'400} * 1'000'000'000;

struct Date {
  enum class Form : std::uint8_t {
    whole,
    time_of_day,
    // 01/02/2024, with no order given. Its `nanoseconds` mean nothing.
    needs_order,
    // Its zone's name is unknown or ambiguous. Nor do its `nanoseconds`.
    needs_zone,
  };

  Form form = Form::whole;
  // Since 1970 in UTC, or since midnight.
  std::int64_t nanoseconds = 0;
  bool has_zone = false;
  // If the clocks went back, how much later the same time came again.
  std::int64_t repeat = 0;
  // For `needs_order`: the only one in which this date exists, if there is just one.
  DateOrder possible_order = DateOrder::unknown;
  // The seconds and their fraction, within the text.
  std::string_view seconds = {};
};

// Reads a date from 1970 to 2261, a time of day, or both; docs/logs.md lists the spellings.
// `zone` is for a date that names none.
std::optional<Date> parse_date(std::string_view text, DateOrder order,
                               const std::string& zone = "");

// Does the same for one log. Most of its dates differ from the one before only in their seconds.
class DateReader {
 public:
  // Nothing unless the form is `whole`. A time that came twice is the one nearer to the last.
  std::optional<Date> read(std::string_view text, DateOrder order, const std::string& zone);

 private:
  // The latest date that was parsed: the text around its seconds, and its time without them.
  std::string before_;
  std::string after_;
  std::int64_t minute_ = 0;
  bool has_zone_ = false;
  std::int64_t latest_ = 0;
};

}  // namespace dtq::logs
