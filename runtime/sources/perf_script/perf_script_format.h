#pragma once

#include "runtime/sources/formats.h"

namespace dtq {

Format perf_script_format();

}  // namespace dtq
