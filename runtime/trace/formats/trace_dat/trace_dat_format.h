#pragma once

#include "runtime/trace/model/format.h"

namespace dtq {

Format trace_dat_format();

}  // namespace dtq
