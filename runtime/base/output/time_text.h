#pragma once

#include <string>

#include "runtime/base/word.h"

namespace dtq {

// "12.000345000".
std::string seconds_text(Time time);

// Of nanoseconds since 1970: "2023-11-14 22:13:20 UTC".
std::string date_text(Time time);

}  // namespace dtq
