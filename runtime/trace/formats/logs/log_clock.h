#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/base/word.h"
#include "runtime/trace/formats/logs/dates.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/read_options.h"

namespace dtq::logs {

inline constexpr std::string_view mixed_years_advice =
    "only some of its dates have a year; give that of the first, as in `--year 2024`";

// Reads a log's times, in whichever form its first ones have.
class LogClock {
 public:
  struct Sample {
    records::Value::Kind kind;
    std::string text;
    // From a column of its own, if there is one.
    std::string date;
  };

  // For a log without times.
  LogClock();
  // `unit` is what the column's name says. There is at least one sample.
  LogClock(const std::string& column, std::optional<int> unit, std::span<const Sample> samples,
           const ReadOptions& options);

  // Numbers without a unit put events in order, but are no times.
  bool has_order() const { return form_ != Form::none; }
  bool has_times() const { return has_order() && form_ != Form::bare_number; }
  bool has_calendar() const { return has_calendar_; }
  bool lacks_year() const { return dates_.years && !dates_.years->is_known(); }
  bool has_mixed_years() const { return dates_.years && dates_.years->is_mixed(); }
  bool needs_date_column() const { return form_ == Form::date_and_time; }
  // Why there are no times, and what to do about it.
  const std::string& advice() const { return advice_; }

  // For a log without times, of a column that holds dates.
  void suggest(const std::string& column);
  bool has_suggestion() const { return has_suggestion_; }

  // The key's time is the event's only if has_times(). Nothing if the value is of another form.
  std::optional<EventKey> read(const records::Value& time, const records::Value& date);
  // What is wrong with a time for which that gives nothing.
  std::string_view complaint() const;
  // The same as read(), quickly, if the time is plain digits in a known unit, or a date in the
  // minute of the last one.
  [[gnu::always_inline]] std::optional<Time> read_usual(std::string_view text) const {
    if (form_ == Form::date) {
      return dates_.read_again(text);
    }
    const std::optional<std::uint64_t> count =
        form_ == Form::number && unit_ ? records::plain_digits(text) : std::nullopt;
    if (!count) {
      return std::nullopt;
    }
    const Wide time = *count * records::powers_of_ten[*unit_];
    return time <= std::numeric_limits<std::int64_t>::max() ? std::optional(static_cast<Time>(time))
                                                            : std::nullopt;
  }
  // Of the first sample that can be read.
  EventKey first() const { return first_; }
  // Whether what a time means may depend on those before it.
  bool needs_earlier_times() const { return form_ == Form::time_of_day || has_met_repeated_hour_; }

  bool has_assumed_utc() const { return has_assumed_utc_; }
  bool has_met_repeated_hour() const { return has_met_repeated_hour_; }
  bool has_passed_midnight() const { return has_passed_midnight_; }
  bool may_lack_leap_day() const { return dates_.years && dates_.years->has_presumed_length(); }
  bool has_changed_year() const { return dates_.years && dates_.years->has_changed(); }
  // As in EventDecoder.
  std::uint64_t lessons() const { return dates_.years ? dates_.years->lessons() : 0; }

 private:
  enum class Form : std::uint8_t { none, bare_number, number, date, date_and_time, time_of_day };

  void infer_date_order(std::span<const Sample> samples);
  // False if only --year can tell how the dates without a year stand to those with one.
  bool look_for_years(std::span<const Sample> samples, const ReadOptions& options);
  Form form_of(const Sample& sample) const;
  void explain(const std::string& column, const Sample& sample);
  std::optional<Time> read_number(const records::Value& value) const;
  std::optional<Time> read_date(std::string_view text);
  std::optional<Time> read_time_of_day(std::string_view text);

  Form form_ = Form::none;
  std::optional<int> unit_;
  DateOrder order_ = DateOrder::unknown;
  std::string zone_;
  char decimal_mark_ = 0;
  bool has_calendar_ = false;
  bool has_suggestion_ = false;
  std::string advice_;
  EventKey first_ = 0;
  DateReader dates_;
  std::optional<Time> previous_;
  bool has_assumed_utc_ = false;
  bool has_met_repeated_hour_ = false;
  bool has_passed_midnight_ = false;
};

}  // namespace dtq::logs
