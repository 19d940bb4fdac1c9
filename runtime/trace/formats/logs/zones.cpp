#include "runtime/trace/formats/logs/zones.h"

#include <cctz/time_zone.h>

#include <array>

namespace dtq::logs {
namespace {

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

}  // namespace

std::optional<ZoneOffsets> find_offsets(std::string_view name, const std::string& own_zone,
                                        std::int64_t local) {
  if (name.empty() && own_zone.empty()) {
    return ZoneOffsets();
  }
  if (name.find('/') != std::string_view::npos) {
    return offsets_in(std::string(name), "", local);
  }
  std::optional<ZoneOffsets> offsets = offsets_in(own_zone, name, local);
  for (const char* zone : usual_zones) {
    offsets = offsets ? offsets : offsets_in(zone, name, local);
  }
  return offsets;
}

}  // namespace dtq::logs
