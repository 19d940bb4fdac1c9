#include "runtime/trace/formats/logs/log_clock.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>

#include "runtime/base/input/scanning.h"

namespace dtq::logs {
namespace {

using records::Number;
using records::Value;

std::string joined(std::string_view date, std::string_view time) {
  return fmt::format("{} {}", date, time);
}

bool lacks_its_year(std::string_view text, DateOrder order) {
  const std::optional<Date> date = parse_date(text, order, "", some_leap_year);
  return date && date->form == Date::Form::whole && date->year == 0;
}

// "12.5ms", "3 s".
std::optional<Number> number_with_unit(const Value& value, char decimal_mark) {
  const std::string_view text = trimmed(value.text);
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const std::optional<int> unit = parse_time_unit(trimmed(text.substr(end)));
  return unit ? records::to_number({value.kind, text.substr(0, end)}, *unit, decimal_mark)
              : std::nullopt;
}

// Keeps the order of any number, to nine places.
std::optional<EventKey> order_of(const Value& value, char decimal_mark) {
  const std::optional<Number> number = to_number(value, 9, decimal_mark);
  return number ? std::optional<EventKey>(number->value + (Wide{1} << 126)) : std::nullopt;
}

}  // namespace

LogClock::LogClock()
    : advice_("none of its columns has a usual name for the time; give one with --time-column") {}

LogClock::LogClock(const std::string& column, std::optional<int> unit,
                   std::span<const Sample> samples, const ReadOptions& options)
    : unit_(options.time_unit ? options.time_unit : unit),
      order_(options.date_order),
      zone_(options.time_zone),
      decimal_mark_(options.decimal_mark) {
  infer_date_order(samples);
  if (!look_for_years(samples, options)) {
    advice_ = mixed_years_advice;
    return;
  }
  std::map<Form, std::size_t> counts;
  for (const Sample& sample : samples) {
    ++counts[form_of(sample)];
  }
  // Strays, such as a row of units, do not cost the others their times. In a tie, `none` loses.
  std::size_t most = 0;
  for (const auto& [form, count] : counts) {
    form_ = count >= most ? form : form_;
    most = std::max(most, count);
  }
  const Sample& first =
      *std::ranges::find(samples, form_, [&](const Sample& sample) { return form_of(sample); });
  if (!has_times()) {
    explain(column, first);
  }
  first_ = read({first.kind, first.text}, {Value::Kind::cell, first.date}).value_or(0);
  if (form_ != Form::date) {
    dates_.years.reset();
  }
  has_calendar_ = (form_ == Form::date && !lacks_year()) || form_ == Form::date_and_time ||
                  (form_ == Form::number && time_of(first_) >= records::earliest_calendar_time);
}

void LogClock::suggest(const std::string& column) {
  has_suggestion_ = true;
  advice_ = fmt::format(
      "none of its columns has a usual name for the time; if `{0}` holds it, give `--time-column "
      "{0}`",
      column);
}

void LogClock::infer_date_order(std::span<const Sample> samples) {
  if (order_ != DateOrder::unknown) {
    return;
  }
  for (const Sample& sample : samples) {
    const std::optional<Date> date =
        parse_date(sample.date.empty() ? sample.text : sample.date, DateOrder::unknown);
    if (!date || date->possible_order == DateOrder::unknown) {
      continue;
    }
    if (order_ != DateOrder::unknown && order_ != date->possible_order) {
      order_ = DateOrder::unknown;
      return;
    }
    order_ = date->possible_order;
  }
}

bool LogClock::look_for_years(std::span<const Sample> samples, const ReadOptions& options) {
  const auto has_no_year = [&](const Sample& sample) {
    return lacks_its_year(sample.text, order_);
  };
  if (!(options.year || options.may_lack_year) || std::ranges::none_of(samples, has_no_year)) {
    return true;
  }
  std::optional<int> year = options.year;
  Years trial(some_leap_year);
  for (std::size_t i = 0; !year && i < samples.size(); ++i) {
    const std::optional<Date> date = parse_date(samples[i].text, order_);
    if (!date || date->form != Date::Form::whole) {
      trial.read(samples[i].text, order_, "");
      continue;
    }
    const std::optional<int> passed = trial.lessons() == 0 ? 0 : trial.years_until(*date);
    if (!passed || date->year - *passed < first_year) {
      return false;
    }
    year = date->year - *passed;
  }
  dates_.years.emplace(year);
  return true;
}

std::string_view LogClock::complaint() const {
  return dates_.years ? "a date that its year does not have, or that is not spelt like the others"
                      : "a time that is negative, or not spelt like the others";
}

LogClock::Form LogClock::form_of(const Sample& sample) const {
  const Value value = {sample.kind, sample.text};
  if (to_number(value, 0, decimal_mark_)) {
    return unit_ ? Form::number : Form::bare_number;
  }
  if (number_with_unit(value, decimal_mark_)) {
    return Form::number;
  }
  std::optional<Date> date =
      parse_date(sample.text, order_, zone_, dates_.years ? some_leap_year : 0);
  if (!date || date->form != Date::Form::time_of_day) {
    return date && date->form == Date::Form::whole ? Form::date : Form::none;
  }
  if (sample.date.empty()) {
    return Form::time_of_day;
  }
  date = parse_date(joined(sample.date, sample.text), order_, zone_);
  return date && date->form == Date::Form::whole ? Form::date_and_time : Form::none;
}

void LogClock::explain(const std::string& column, const Sample& sample) {
  const std::string text = sample.date.empty() ? sample.text : joined(sample.date, sample.text);
  const std::optional<Date> date = parse_date(text, order_, zone_);
  std::string_view rest = "is no time that dtq reads; --time-column can name another";
  if (form_ == Form::bare_number) {
    rest = "has no unit; give it with `--time-unit s`, `ms`, `us` or `ns`";
  } else if (date && date->form == Date::Form::needs_order) {
    rest = "may have the day or the month first; say which with `--date-order dmy` or `mdy`";
  } else if (date && date->form == Date::Form::needs_zone) {
    rest = zone_.empty() ? "does not settle its zone; give that as in `--time-zone America/Chicago`"
                         : "names a zone that the one of --time-zone was not in on that day";
  } else if (lacks_its_year(text, order_)) {
    rest = "has no year; give that of the first date, as in `--year 2024`";
  } else if (records::to_number({sample.kind, sample.text}, 0, '.')) {
    rest = "may have thousands or a fraction; say which with `--decimal-mark .` or `,`";
  }
  advice_ = fmt::format("`{}` in the column `{}` {}", records::excerpt(text), column, rest);
}

std::optional<Time> LogClock::read_number(const Value& value) const {
  std::optional<Number> number = unit_ ? to_number(value, *unit_, decimal_mark_) : std::nullopt;
  if (!number) {
    number = number_with_unit(value, decimal_mark_);
  }
  if (!number || number->value < 0 || !number->fits<std::int64_t>()) {
    return std::nullopt;
  }
  return static_cast<Time>(number->value);
}

std::optional<Time> LogClock::read_date(std::string_view text) {
  const std::optional<Date> date = dates_.read(text, order_, zone_);
  if (!date) {
    return std::nullopt;
  }
  has_assumed_utc_ |= !date->has_zone;
  has_met_repeated_hour_ |= date->repeat != 0;
  return date->nanoseconds;
}

// Each time is on the day that puts it nearest to the one before.
std::optional<Time> LogClock::read_time_of_day(std::string_view text) {
  constexpr Time day = nanoseconds_per_day;
  const std::optional<Date> date = parse_date(text, order_);
  if (!date || date->form != Date::Form::time_of_day) {
    return std::nullopt;
  }
  Time time = date->nanoseconds;
  if (previous_ && *previous_ + (day / 2) > time) {
    time += (*previous_ + (day / 2) - time) / day * day;
  }
  has_passed_midnight_ |= time >= day;
  previous_ = time;
  return time;
}

std::optional<EventKey> LogClock::read(const Value& time, const Value& date) {
  std::optional<Time> result;
  switch (form_) {
    case Form::none:
      return 0;
    case Form::bare_number:
      return order_of(time, decimal_mark_);
    case Form::number:
      result = read_number(time);
      break;
    case Form::date:
      result = read_date(time.text);
      break;
    case Form::date_and_time:
      result = read_date(joined(date.text, time.text));
      break;
    case Form::time_of_day:
      result = read_time_of_day(time.text);
      break;
  }
  return result ? std::optional(key_of(*result)) : std::nullopt;
}

}  // namespace dtq::logs
