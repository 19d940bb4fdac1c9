#include "driver/cli/duration.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

#include "runtime/abi/error.h"

namespace dtq {
namespace {

constexpr Time second = 1'000'000'000;

// Nothing unless it is a whole number of nanoseconds that fits. A double would lose the end of a
// date's.
std::optional<Time> parse_duration(std::string_view text) {
  const std::map<std::string_view, Time> units = {
      {"ns", 1},    {"us", 1'000},      {"ms", 1'000'000},    {"s", second},
      {"", second}, {"m", 60 * second}, {"min", 60 * second}, {"h", 3'600 * second}};
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  const auto unit = units.find(text.substr(number.size()));
  const auto points = static_cast<std::size_t>(std::ranges::count(number, '.'));
  if (unit == units.end() || points > 1 || number.size() == points || number.size() > 24) {
    return std::nullopt;
  }
  __uint128_t digits = 0;
  __uint128_t scale = 1;
  for (bool is_fraction = false; const char next : number) {
    if (next == '.') {
      is_fraction = true;
    } else {
      digits = (digits * 10) + (next - '0');
      scale *= is_fraction ? 10 : 1;
    }
  }
  const __uint128_t scaled = digits * unit->second;
  if (scaled % scale != 0 || scaled / scale > std::numeric_limits<std::int64_t>::max()) {
    return std::nullopt;
  }
  return static_cast<Time>(scaled / scale);
}

}  // namespace

TimeBound parse_bound(std::string_view flag, std::string_view text) {
  const bool is_absolute = text.starts_with('@');
  if (const std::optional<Time> time = parse_duration(text.substr(is_absolute ? 1 : 0))) {
    return {*time, is_absolute};
  }
  throw Error(fmt::format(
      "{} takes the time since the trace began, such as 1.5s or 200ms, or `@` and a time on the "
      "trace's clock, not `{}`",
      flag, text));
}

std::int64_t parse_offset(std::string_view flag, std::string_view text) {
  const bool has_sign = text.starts_with('-') || text.starts_with('+');
  if (const std::optional<Time> time = parse_duration(text.substr(has_sign ? 1 : 0))) {
    return static_cast<std::int64_t>(*time) * (text.starts_with('-') ? -1 : 1);
  }
  throw Error(fmt::format("{} takes a time such as 1.5s or -200ms, not `{}`", flag, text));
}

}  // namespace dtq
