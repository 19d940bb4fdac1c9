// What a zone's name means at some local time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace dtq::logs {

// Seconds ahead of UTC. They differ in the hour that comes twice when the clocks go back.
struct ZoneOffsets {
  std::int64_t first = 0;
  std::int64_t second = 0;
};

// `name` is one such as "Europe/Paris" or "CEST", or is empty for `own_zone`, which is the one that
// the user gave, if any. `local` counts seconds from 1970 on the local clock.
std::optional<ZoneOffsets> find_offsets(std::string_view name, const std::string& own_zone,
                                        std::int64_t local);

}  // namespace dtq::logs
