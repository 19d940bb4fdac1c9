#include "runtime/trace/model/read_options.h"

#include <cctz/time_zone.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/regular_expression.h"
#include "runtime/trace/arch/syscall_table.h"

namespace dtq {
namespace {

[[noreturn]] void refuse(std::string_view flag, std::string_view expected, std::string_view value) {
  throw Error(fmt::format("--{} takes {}, not `{}`", flag, expected, value));
}

void set_format(ReadOptions& options, std::string_view value) {
  if (value.empty()) {
    refuse("read-as", "the name of a format, such as csv or lines", value);
  }
  options.format = value;
}

// Most other tools write a named group as (?<name>...), which only later releases of RE2 take.
void set_pattern(ReadOptions& options, std::string_view value) {
  options.pattern = RegularExpression(R"((^|[^\\])\(\?<(\w))").replace(value, R"(\1(?P<\2)");
  if (RegularExpression(options.pattern).group_names().empty()) {
    refuse("pattern", R"(a pattern with a named group for each field, such as (?P<size>\d+))",
           value);
  }
}

void set_headings(ReadOptions& options, std::string_view value) {
  options.headings.clear();
  for (std::string_view rest = value; !rest.empty();) {
    options.headings.emplace_back(trimmed(take_until(rest, ",")));
  }
  if (std::ranges::all_of(options.headings, &std::string::empty)) {
    refuse("columns", "names with commas between them, such as time,event,size", value);
  }
}

void set_year(ReadOptions& options, std::string_view value) {
  options.year = parse_as<int>(value);
  if (!options.year || *options.year < first_year || *options.year > last_year) {
    refuse("year", fmt::format("a year from {} to {}", first_year, last_year), value);
  }
}

template <Role role>
void set_column(ReadOptions& options, std::string_view value) {
  options.columns[static_cast<std::size_t>(role)] = value;
}

void set_time_unit(ReadOptions& options, std::string_view value) {
  options.time_unit = parse_time_unit(value);
  if (!options.time_unit) {
    refuse("time-unit", "s, ms, us or ns", value);
  }
}

void set_date_order(ReadOptions& options, std::string_view value) {
  if (value != "dmy" && value != "mdy") {
    refuse("date-order", "dmy or mdy", value);
  }
  options.date_order = value == "dmy" ? DateOrder::day_first : DateOrder::month_first;
}

void set_time_zone(ReadOptions& options, std::string_view value) {
  options.time_zone = value;
  if (cctz::time_zone zone; !cctz::load_time_zone(options.time_zone, &zone)) {
    refuse("time-zone",
           "a name from /usr/share/zoneinfo, which the package tzdata fills, such as Europe/Paris "
           "or localtime",
           value);
  }
}

void set_decimal_mark(ReadOptions& options, std::string_view value) {
  if (value != "." && value != ",") {
    refuse("decimal-mark", "`.` or `,`", value);
  }
  options.decimal_mark = value[0];
}

// The two sides of FIELD=VALUE. The field is empty if the text has no such form.
std::pair<std::string, std::string_view> split_rule(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    return {};
  }
  return {std::string(text.substr(0, equals)), text.substr(equals + 1)};
}

void set_scale(ReadOptions& options, std::string_view value) {
  constexpr std::size_t max_digits = 19;
  const auto [field, factor] = split_rule(value);
  if (field.empty() || !factor.starts_with('1') || factor.size() > max_digits ||
      factor.find_first_not_of('0', 1) != std::string_view::npos) {
    refuse("scale", "a field and a power of ten, such as latency=1000", value);
  }
  options.field_rules.push_back({.field = field, .scale = static_cast<int>(factor.size()) - 1});
}

void set_field_type(ReadOptions& options, std::string_view value) {
  // By FieldType.
  constexpr std::array<std::string_view, 4> names = {"int", "uint", "string", "double"};
  const auto [field, name] = split_rule(value);
  const auto* found = std::ranges::find(names, name);
  if (field.empty() || found == names.end()) {
    refuse("field-type", "FIELD=int, FIELD=uint, FIELD=double or FIELD=string", value);
  }
  options.field_rules.push_back(
      {.field = field, .type = static_cast<FieldType>(found - names.begin())});
}

void set_default(ReadOptions& options, std::string_view value) {
  const auto [field, fallback] = split_rule(value);
  if (field.empty()) {
    refuse("default", "a field and a value, such as retries=0", value);
  }
  options.field_rules.push_back({.field = field, .fallback = std::string(fallback)});
}

void set_machine(ReadOptions& options, std::string_view value) {
  if (!SyscallTable::for_machine(value)) {
    refuse("arch", "a name such as x86_64, i686, aarch64, armv7l, riscv64, ppc64le or s390x",
           value);
  }
  options.machine = value;
}

void set_sort_memory(ReadOptions& options, std::string_view value) {
  std::uint32_t count = 0;
  const char* end = value.data() + value.size();
  const char* suffix = std::from_chars(value.data(), value.data() + value.size(), count).ptr;
  const std::size_t step =
      suffix + 1 == end ? std::string_view("kKmMgG").find(*suffix) : std::string_view::npos;
  if (count == 0 || step == std::string_view::npos) {
    refuse("sort-memory", "a size such as 512k, 64m or 2g", value);
  }
  options.sort_memory = std::size_t{count} << (10 * ((step / 2) + 1));
}

constexpr std::array flags = std::to_array<ReadFlag>({
    {"read-as", "FORMAT", "the format, where the content does not tell; `lines` reads any text",
     set_format},
    {"pattern", "RE", "read lines of text, with the named groups as their fields", set_pattern},
    {"columns", "A,B,C", "the names of the columns of a CSV file without a header", set_headings},
    {"time-column", "NAME", "the column of a log that holds the time", set_column<Role::time>},
    {"name-column", "NAME", "the column that names the event", set_column<Role::name>},
    {"pid-column", "NAME", "the column for pid", set_column<Role::pid>},
    {"tid-column", "NAME", "the column for tid", set_column<Role::tid>},
    {"cpu-column", "NAME", "the column for cpu", set_column<Role::cpu>},
    {"comm-column", "NAME", "the column for execname", set_column<Role::comm>},
    {"time-unit", "UNIT", "of times that are bare numbers: s, ms, us or ns", set_time_unit},
    {"date-order", "ORDER", "of dates such as 01/02/2024: dmy or mdy", set_date_order},
    {"time-zone", "ZONE", "of dates that name none, such as Europe/Paris (UTC)", set_time_zone},
    {"year", "YEAR", "of a log's first date, if its dates have none", set_year},
    {"decimal-mark", "MARK", "of numbers such as 1,234 in CSV: `.` or `,`", set_decimal_mark},
    {"scale", "FIELD=N", "read a field as an integer, times N, a power of ten", set_scale},
    {"field-type", "FIELD=TYPE", "read a field as int, uint, double or string", set_field_type},
    {"default", "FIELD=VALUE", "the value for events that lack the field", set_default},
    {"arch", "NAME", "that numbers a trace's system calls, as `uname -m` gives it", set_machine},
    {"sort-memory", "SIZE", "sort on disk past this size (16m)", set_sort_memory},
});

}  // namespace

ReadOptions or_defaults(const ReadOptions* options) {
  return options != nullptr ? *options : ReadOptions();
}

std::optional<int> parse_time_unit(std::string_view name) {
  constexpr std::array units = std::to_array<std::pair<std::string_view, int>>({
      {"ns", 0},
      {"nsec", 0},
      {"nano", 0},
      {"nanosecond", 0},
      {"us", 3},
      {"usec", 3},
      {"micro", 3},
      {"microsecond", 3},
      {"\u00b5s", 3},
      {"\u03bcs", 3},
      {"ms", 6},
      {"msec", 6},
      {"milli", 6},
      {"millisecond", 6},
      {"s", 9},
      {"sec", 9},
      {"second", 9},
  });
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  for (const auto& [unit, power] : units) {
    if (lower.starts_with(unit) &&
        (lower.size() == unit.size() || (unit.size() > 2 && lower.substr(unit.size()) == "s"))) {
      return power;
    }
  }
  return std::nullopt;
}

std::span<const ReadFlag> read_flags() {
  return flags;
}

}  // namespace dtq
