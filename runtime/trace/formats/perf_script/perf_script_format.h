#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format perf_script_format();

}  // namespace dtq
