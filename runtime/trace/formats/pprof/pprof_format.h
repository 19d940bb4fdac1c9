#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format pprof_format();

}  // namespace dtq
