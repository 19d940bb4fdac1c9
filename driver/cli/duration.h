// Times on the command line: "1.5s", "200ms", or a bare number of seconds. Both throw Error.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/sources/time_window.h"

namespace dtq {

// With a leading `@`, it is a value of `timestamp`.
TimeBound parse_bound(std::string_view flag, std::string_view text);

// It may have a sign.
std::int64_t parse_offset(std::string_view flag, std::string_view text);

}  // namespace dtq
