#pragma once

#include "runtime/sources/formats.h"

namespace dtq {

Format json_lines_format();

}  // namespace dtq
