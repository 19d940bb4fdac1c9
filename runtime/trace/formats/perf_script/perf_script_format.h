#pragma once

#include "runtime/trace/model/format.h"

namespace dtq {

Format perf_script_format();

}  // namespace dtq
