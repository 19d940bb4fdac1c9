#pragma once

#include <string>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq {

// As C's strftime(), in the same zone as printf()'s %Y. %N gives the nanoseconds, %3N the first
// three of their digits, and %f the first six. Throws Error for a conversion that there is not.
std::string format_time(std::string_view format, Word nanoseconds);

// A time that the format shows alike, and that as many others as possible share.
Word coarsest_time(std::string_view format, Word nanoseconds);

}  // namespace dtq
