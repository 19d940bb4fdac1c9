#pragma once

#include "runtime/trace/model/format.h"

namespace dtq {

Format json_lines_format();

}  // namespace dtq
