#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format json_lines_format();

}  // namespace dtq
