#pragma once

#include <cstddef>
#include <string_view>

#include "runtime/trace/model/reader.h"

namespace dtq {

Format csv_format();

// How many columns the text has if all its first rows have as many, and otherwise 0.
std::size_t headless_csv_width(std::string_view head);

}  // namespace dtq
