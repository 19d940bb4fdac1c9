#include "runtime/trace/formats/logs/dates.h"

#include <cctz/time_zone.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <span>
#include <utility>

#include "runtime/base/clock.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/spelling.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/records/value.h"

namespace dtq::logs {
namespace {

constexpr std::int64_t second = 1'000'000'000;

constexpr std::array<std::string_view, 12> months = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> weekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                                      "friday", "saturday", "sunday"};

struct Digits {
  int value = 0;
  int count = 0;
};

int whole_year(int last_digits) {
  return last_digits + (last_digits >= 70 ? 1900 : 2000);
}

// Seconds ahead of UTC. They differ in the hour that comes twice when the clocks go back.
struct ZoneOffsets {
  std::int64_t first = 0;
  std::int64_t second = 0;
};

// The zones whose abbreviations are taken to be theirs. CST, CDT and IST each have several
// meanings, so only the user's own zone can settle those.
constexpr std::array usual_zones = {"America/New_York", "America/Denver",   "America/Los_Angeles",
                                    "America/Panama",   "America/Phoenix",  "Europe/Paris",
                                    "Europe/London",    "Europe/Athens",    "Europe/Lisbon",
                                    "Europe/Moscow",    "Asia/Tokyo",       "Asia/Seoul",
                                    "Asia/Hong_Kong",   "Australia/Sydney", "Pacific/Auckland"};

std::optional<ZoneOffsets> offsets_in(const std::string& name, std::string_view abbreviation,
                                      std::int64_t local) {
  cctz::time_zone zone;
  if (name.empty() || !cctz::load_time_zone(name, &zone)) {
    return std::nullopt;
  }
  const cctz::time_zone::civil_lookup found = zone.lookup(cctz::civil_second() + local);
  const auto offset_of = [&](auto time) { return local - time.time_since_epoch().count(); };
  if (abbreviation.empty()) {
    const bool is_repeated = found.kind == cctz::time_zone::civil_lookup::REPEATED;
    return ZoneOffsets{offset_of(found.pre), offset_of(is_repeated ? found.post : found.pre)};
  }
  for (const auto time : {found.pre, found.post}) {
    if (zone.lookup(time).abbr == abbreviation) {
      return ZoneOffsets{offset_of(time), offset_of(time)};
    }
  }
  return std::nullopt;
}

// `name` is one such as "Europe/Paris" or "CEST", or is empty for `own_zone`, which is the one that
// the user gave, if any. `local` counts seconds from 1970 on the local clock.
std::optional<ZoneOffsets> find_offsets(std::string_view name, const std::string& own_zone,
                                        std::int64_t local) {
  if (name.empty() && own_zone.empty()) {
    return ZoneOffsets();
  }
  if (contains(name, "/")) {
    return offsets_in(std::string(name), "", local);
  }
  std::optional<ZoneOffsets> offsets = offsets_in(own_zone, name, local);
  for (const char* zone : usual_zones) {
    offsets = offsets ? offsets : offsets_in(zone, name, local);
  }
  return offsets;
}

// Each read_ function takes what it reads, and says whether that was well formed.
class DateParser {
 public:
  DateParser(std::string_view text, DateOrder order, const std::string& zone, int year)
      : text_(text), order_(order), own_zone_(&zone), given_year_(year) {}

  std::optional<Date> parse() {
    const bool is_time_of_day = text_.size() > 2 && (text_[1] == ':' || text_[2] == ':');
    if (is_time_of_day) {
      date_.form = Date::Form::time_of_day;
      const bool is_read = read_clock() && read_zone() && text_.empty() && zone_name_.empty();
      date_.nanoseconds = (date_.nanoseconds + nanoseconds_per_day) % nanoseconds_per_day;
      return is_read ? std::optional(date_) : std::nullopt;
    }
    return read_date() && read_rest() && add_days() ? std::optional(date_) : std::nullopt;
  }

 private:
  bool take(char c) {
    const bool is_there = text_.starts_with(c);
    text_.remove_prefix(is_there ? 1 : 0);
    return is_there;
  }

  void skip(std::string_view any) {
    take_while(text_, [&](char c) { return std::ranges::count(any, c) != 0; });
  }

  Digits take_digits(int most) {
    Digits digits;
    for (; digits.count < most && !text_.empty() && is_digit(text_[0]); ++digits.count) {
      digits.value = (digits.value * 10) + (text_[0] - '0');
      text_.remove_prefix(1);
    }
    return digits;
  }

  // Takes one of the names, or its first `shortest` letters or more, and gives its number from 1.
  int take_name(std::span<const std::string_view> names, std::size_t shortest) {
    const std::size_t length = std::ranges::find_if_not(text_, is_letter) - text_.begin();
    if (length < shortest) {
      return 0;
    }
    const std::string word = lower_case(text_.substr(0, length));
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].starts_with(word)) {
        text_.remove_prefix(length);
        return static_cast<int>(i) + 1;
      }
    }
    return 0;
  }

  bool read_date() {
    if (take_name(weekdays, 3) != 0) {
      skip(", ");
    }
    month_ = take_name(months, 3);
    if (month_ != 0) {
      skip(". ");
      day_ = take_digits(2).value;
      skip(", ");
      // ctime() puts the year last.
      year_ = text_.find(':') > 2 ? take_digits(4).value : 0;
      return true;
    }
    // --03-02 is a day of no year.
    if (given_year_ != 0 && text_.starts_with("--")) {
      return take('-') && read_after_year(0);
    }
    const Digits first = take_digits(4);
    if (first.count == 4) {
      return read_after_year(first.value);
    }
    return first.count > 0 && !text_.empty() && read_after_small_number(first.value);
  }

  bool read_after_year(int year) {
    year_ = year;
    const bool is_basic = !take('-') && !take('/') && !take('.');
    month_ = take_digits(2).value;
    if (month_ == 0) {
      month_ = take_name(months, 3);
    }
    if (!is_basic && !take('-') && !take('/') && !take('.')) {
      return false;
    }
    day_ = take_digits(2).value;
    // Without its T, 20240102 is just a number.
    return !is_basic || text_.starts_with('T');
  }

  bool read_after_small_number(int first) {
    const char separator = text_[0];
    skip("/-. ");
    day_ = first;
    month_ = take_name(months, 3);
    const bool is_numeric = month_ == 0;
    if (is_numeric) {
      month_ = take_digits(2).value;
      if (separator == ' ' || !take(separator)) {
        return false;
      }
    }
    skip("/-., ");
    const Digits year = take_digits(4);
    year_ = year.count == 2 ? whole_year(year.value) : year.value;
    if (is_numeric) {
      choose_order(separator, year.count == 4);
    }
    return year.count == 2 || year.count == 4;
  }

  // With a year of two digits, not even the year's place is certain.
  void choose_order(char separator, bool has_whole_year) {
    if (order_ == DateOrder::month_first) {
      std::swap(day_, month_);
    } else if (order_ == DateOrder::unknown && (separator != '.' || !has_whole_year)) {
      date_.form = Date::Form::needs_order;
      if (has_whole_year && std::max(day_, month_) > 12) {
        date_.possible_order = day_ > 12 ? DateOrder::day_first : DateOrder::month_first;
      }
      if (month_ > 12) {
        std::swap(day_, month_);
      }
    }
  }

  bool read_rest() {
    skip("Tt_:,@ ");
    if (!text_.empty() && !(read_clock() && read_zone())) {
      return false;
    }
    if (year_ == 0) {
      skip(" ");
      year_ = take_digits(4).value;
    }
    // After an offset may come the zone's name: "(CET)", "[Europe/Paris]".
    return text_.empty() || (date_.has_zone && (text_[0] == ' ' || text_[0] == '['));
  }

  bool read_clock() {
    const Digits hour = take_digits(2);
    const bool has_colons = take(':');
    const Digits minute = take_digits(2);
    const bool has_seconds = !has_colons || take(':');
    const char* const seconds_start = text_.data();
    const Digits seconds = has_seconds ? take_digits(2) : Digits{0, 2};
    date_.nanoseconds = ((minute.value * 60) + seconds.value) * second;
    // A spreadsheet's 04:05.2 is minutes and seconds, and has lost its hour.
    if (has_seconds && (take('.') || take(','))) {
      const std::string_view decimals = take_while(text_, is_digit).substr(0, 9);
      date_.nanoseconds += static_cast<std::int64_t>(records::parse_decimals(decimals).value_or(0));
    }
    date_.seconds = has_colons ? std::string_view(seconds_start, text_.data()) : "";
    return hour.count > 0 && minute.count == 2 && minute.value < 60 && seconds.count == 2 &&
           seconds.value <= 60 && add_hour(hour.value);
  }

  bool add_hour(int hour) {
    constexpr std::array<std::string_view, 2> halves = {"am", "pm"};
    skip(" ");
    const int half = take_name(halves, 2);
    date_.nanoseconds += (half == 0 ? hour : (hour % 12) + (12 * (half - 1))) * (3600 * second);
    return hour <= (half == 0 ? 24 : 12);
  }

  bool read_zone() {
    constexpr std::array<std::string_view, 2> universal = {"utc", "gmt"};
    skip(" ");
    date_.has_zone = take('Z') || take('z') || take_name(universal, 3) != 0;
    if (text_.starts_with(" +") || text_.starts_with(" -")) {
      take(' ');
    }
    const bool is_behind = take('-');
    if (!is_behind && !take('+')) {
      return date_.has_zone || read_zone_name();
    }
    const Digits hours = take_digits(2);
    take(':');
    const Digits minutes = take_digits(2);
    const std::int64_t offset = ((hours.value * 60) + minutes.value) * (60 * second);
    date_.nanoseconds += is_behind ? offset : -offset;
    date_.has_zone = true;
    return hours.count > 0 && hours.value < 24 && minutes.value < 60;
  }

  // "CET", "Europe/Paris" or "[Europe/Paris]". Without a dot, none leads out of the zones' folder.
  bool read_zone_name() {
    const bool has_brackets = take('[');
    if (!text_.empty() && is_letter(text_[0])) {
      zone_name_ = take_while(
          text_, [](char c) { return is_word_character(c) || contains("/+-", {&c, 1}); });
    }
    return !has_brackets || take(']');
  }

  void apply_zone() {
    const auto offsets = find_offsets(zone_name_, *own_zone_, date_.nanoseconds / second);
    if (!offsets) {
      date_.form = Date::Form::needs_zone;
      return;
    }
    date_.nanoseconds -= offsets->first * second;
    date_.repeat = (offsets->first - offsets->second) * second;
    date_.has_zone = !zone_name_.empty() || !own_zone_->empty();
  }

  bool add_days() {
    date_.year = year_;
    date_.month = month_;
    const int year = year_ == 0 && !date_.seconds.empty() ? given_year_ : year_;
    const std::chrono::year_month_day date = std::chrono::year(year) / month_ / day_;
    if (!date.ok() || year < first_year || year > last_year) {
      return false;
    }
    date_.nanoseconds +=
        std::chrono::sys_days(date).time_since_epoch().count() * nanoseconds_per_day;
    if (!date_.has_zone && date_.form == Date::Form::whole) {
      apply_zone();
    }
    return date_.nanoseconds >= 0;
  }

  std::string_view text_;
  DateOrder order_;
  const std::string* own_zone_;
  int given_year_;
  std::string_view zone_name_;
  Date date_;
  int year_ = 0;
  int month_ = 0;
  int day_ = 0;
};

}  // namespace

std::optional<Date> parse_date(std::string_view text, DateOrder order, const std::string& zone,
                               int year) {
  return DateParser(trimmed(text), order, zone, year).parse();
}

// A machine that starts with a wrong clock goes to another month, and soon comes back.
void Years::follow(const Date& date) {
  const int step = month_ == 0 ? 0 : date.month - month_;
  int year = year_ + (step < -3 ? 1 : 0) - (step > 8 ? 1 : 0);
  year = date.month == left_month_ ? left_year_ : std::clamp(year, first_year, last_year);
  has_presumed_length_ |= !is_known_ && step > 0 && month_ <= 2 && date.month > 2 &&
                          !std::chrono::year(year_).is_leap();
  has_changed_ |= date.year == 0 && year != year_;
  if (date.year != 0) {
    year = date.year;
    skipped_ = 0;
  }
  if (year != year_ || date.month != month_) {
    left_month_ = year != year_ ? month_ : 0;
    left_year_ = std::exchange(year_, year);
    month_ = date.month;
    ++lessons_;
  }
}

// Goes on to the next leap year, which then begins when this one did.
void Years::make_leap() {
  for (; !std::chrono::year(year_).is_leap() && year_ < last_year; ++year_) {
    skipped_ += 365 * nanoseconds_per_day;
    left_month_ = 0;
    ++lessons_;
  }
}

std::optional<int> Years::years_until(const Date& date) const {
  if (date.month != month_ && date.month != (month_ % 12) + 1) {
    return std::nullopt;
  }
  return year_ - first_ + (date.month < month_ ? 1 : 0);
}

std::optional<Date> Years::read(std::string_view text, DateOrder order, const std::string& zone) {
  const std::optional<Date> day = parse_date(text, order, "", some_leap_year);
  if (!day || day->form != Date::Form::whole) {
    return parse_date(text, order, zone);
  }
  is_known_ |= month_ == 0 && day->year != 0;
  is_mixed_ |= !is_known_ && day->year != 0;
  follow(*day);
  if (is_known_ || day->year != 0) {
    return parse_date(text, order, zone, year_);
  }
  // A zone's rules depend on the year.
  std::optional<Date> date = parse_date(text, order, "", year_);
  if (!date) {
    make_leap();
    date = parse_date(text, order, "", year_);
  }
  if (date) {
    date->nanoseconds = std::max<std::int64_t>(date->nanoseconds - skipped_, 0);
  }
  return date;
}

std::optional<Date> DateReader::read(std::string_view text, DateOrder order,
                                     const std::string& zone) {
  if (const std::optional<std::int64_t> time = read_again(text)) {
    return Date{.nanoseconds = *time, .has_zone = has_zone_};
  }
  std::optional<Date> date = years ? years->read(text, order, zone) : parse_date(text, order, zone);
  if (!date || date->form != Date::Form::whole) {
    return std::nullopt;
  }
  date->nanoseconds += latest_ > date->nanoseconds + (date->repeat / 2) ? date->repeat : 0;
  latest_ = date->nanoseconds;
  const std::optional<std::int64_t> seconds = parse_seconds(date->seconds);
  // What follows must not be such that it could be read as more of the seconds.
  if (seconds && date->nanoseconds >= *seconds &&
      (date->seconds.end() == text.end() || !contains(".,", {date->seconds.end(), 1}))) {
    before_.assign(text.begin(), date->seconds.begin());
    after_.assign(date->seconds.end(), text.end());
    minute_ = date->nanoseconds - *seconds;
    has_zone_ = date->has_zone;
    set_bounds(text, date->seconds);
  }
  return date;
}

void DateReader::set_bounds(std::string_view text, std::string_view seconds) {
  const std::size_t decimals = seconds.size() - std::min<std::size_t>(seconds.size(), 3);
  size_ = std::string_view::npos;
  if (text.size() < step || text.size() > 2 * step || decimals > sizeof(Word) ||
      before_.size() + seconds.size() < sizeof(Word)) {
    return;
  }
  size_ = text.size();
  seconds_size_ = seconds.size();
  decimals_ = decimals == 0 ? 0 : ~std::uint64_t{0} << (64 - (8 * decimals));
  decimal_weight_ = small_powers_of_ten[9 - decimals];
  const auto bound = [&](std::string_view whole, char decimal) {
    const std::string bytes = before_ + std::string(whole) + std::string(seconds.substr(2, 1)) +
                              std::string(decimals, decimal) + after_;
    return std::array{load_vector(bytes.data()), load_vector(&bytes[size_ - step])};
  };
  least_ = bound("00", '0');
  most_ = bound("59", '9');
}

}  // namespace dtq::logs
