#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/cursor.h"
#include "runtime/trace/formats/records/value.h"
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
  // The year is 0 unless the text has one.
  int year = 0;
  int month = 0;
};

// Reads a date from 1970 to 2261, a time of day, or both; docs/formats.md lists the spellings.
// `zone` is for a date that names none, and so is `year`, without which such a date is not read.
std::optional<Date> parse_date(std::string_view text, DateOrder order, const std::string& zone = "",
                               int year = 0);

// Every month and day is a date in this one.
inline constexpr int some_leap_year = 2000;

// Gives years to the dates of a log that leaves them out. A log goes forward, but its records can
// be a little out of order, and its rotated files can be joined newest first.
class Years {
 public:
  // Of the first date. If that is not known, only the differences of times mean something.
  explicit Years(std::optional<int> year)
      : first_(year.value_or(1973)), year_(first_), is_known_(year.has_value()) {}

  std::optional<Date> read(std::string_view text, DateOrder order, const std::string& zone);

  // How many years a date is after the first, if its month is that of the last one or the next.
  std::optional<int> years_until(const Date& date) const;

  bool is_known() const { return is_known_; }
  // Whether it has read a date with a year, which cannot be compared with the unknown first.
  bool is_mixed() const { return is_mixed_; }
  bool has_changed() const { return has_changed_; }
  // Whether it has gone from February to March of a year whose length it does not know.
  bool has_presumed_length() const { return has_presumed_length_; }
  // As in EventDecoder.
  std::uint64_t lessons() const { return lessons_; }

 private:
  void follow(const Date& date);
  void make_leap();

  int first_;
  int year_;
  bool is_known_;
  bool is_mixed_ = false;
  // Of the last date, or 0.
  int month_ = 0;
  // The month before the last change of year, and its year.
  int left_month_ = 0;
  int left_year_ = 0;
  // What has been skipped to come to a leap year.
  std::int64_t skipped_ = 0;
  bool has_changed_ = false;
  bool has_presumed_length_ = false;
  std::uint64_t lessons_ = 0;
};

// "05" or "05.250", with up to nine decimals.
[[gnu::always_inline]] inline std::optional<std::int64_t> parse_seconds(std::string_view text) {
  if (text.size() < 2 || !is_digit(text[0]) || !is_digit(text[1])) {
    return std::nullopt;
  }
  const std::int64_t whole = ((text[0] - '0') * 10) + (text[1] - '0');
  text.remove_prefix(2);
  std::optional<Time> fraction = 0;
  if (!text.empty()) {
    fraction = take(text, ".") || take(text, ",") ? records::parse_decimals(text) : std::nullopt;
  }
  return fraction && whole <= 60 ? std::optional((whole * 1'000'000'000) + *fraction)
                                 : std::nullopt;
}

// Does the same for one log. Most of its dates differ from the one before only in their seconds.
class DateReader {
 public:
  // Nothing unless the form is `whole`. A time that came twice is the one nearer to the last.
  std::optional<Date> read(std::string_view text, DateOrder order, const std::string& zone);

  // The time of a date that is such a one.
  [[gnu::always_inline]] std::optional<std::int64_t> read_again(std::string_view text) const {
    if (text.size() == size_ && lies_within_bounds(text)) [[likely]] {
      return minute_ + seconds_at(text.data() + before_.size());
    }
    const std::size_t around = before_.size() + after_.size();
    if (before_.empty() || text.size() < around ||
        !is_same_name({text.begin(), before_.size()}, before_) ||
        !is_same_name({text.end() - after_.size(), after_.size()}, after_)) {
      return std::nullopt;
    }
    const auto seconds = parse_seconds({text.begin() + before_.size(), text.size() - around});
    return seconds ? std::optional(minute_ + *seconds) : std::nullopt;
  }

  // For a log whose dates may lack their year.
  std::optional<Years> years;

 private:
  static constexpr std::size_t step = sizeof(ByteVector);

  void set_bounds(std::string_view text, std::string_view seconds);

  [[gnu::always_inline]] bool lies_within_bounds(std::string_view text) const {
    const auto strays = [&](const char* bytes, std::size_t half) {
      return (load_vector(bytes) < least_[half]) | (load_vector(bytes) > most_[half]);
    };
    return match_bits(strays(text.data(), 0) | strays(text.end() - step, 1)) == 0;
  }

  // Of a text that does.
  [[gnu::always_inline]] std::int64_t seconds_at(const char* digits) const {
    const std::int64_t whole = ((digits[0] - '0') * 10) + (digits[1] - '0');
    // The eight bytes that end with the seconds, with zeros for those that are no decimals.
    const auto last = load<std::uint64_t>({digits + seconds_size_ - sizeof(Word), sizeof(Word)});
    const auto decimals =
        digits_in((last & decimals_) | (0x3030'3030'3030'3030 & ~decimals_)).value;
    return (whole * 1'000'000'000) + (static_cast<std::int64_t>(decimals) * decimal_weight_);
  }

  // The latest date that was parsed: the text around its seconds, and its time without them.
  std::string before_;
  std::string after_;
  std::int64_t minute_ = 0;
  bool has_zone_ = false;
  std::int64_t latest_ = 0;

  // Those of its length are checked in one step: each of their first and last 16 bytes must lie
  // between these. No date has this length if that one does not lend itself to it.
  std::size_t size_ = std::string_view::npos;
  std::array<ByteVector, 2> least_ = {};
  std::array<ByteVector, 2> most_ = {};
  std::size_t seconds_size_ = 0;
  std::uint64_t decimals_ = 0;
  std::int64_t decimal_weight_ = 0;
};

}  // namespace dtq::logs
