#include "runtime/base/duration.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>

namespace dtq {

std::optional<Time> parse_duration(std::string_view text) {
  constexpr Time second = 1'000'000'000;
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

}  // namespace dtq
