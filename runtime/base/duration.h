#pragma once

#include <optional>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq {

// "1.5s", "200ms", or a bare number of seconds. Nothing unless it is a whole number of nanoseconds
// that fits. A double would lose the end of a date's.
std::optional<Time> parse_duration(std::string_view text);

}  // namespace dtq
