#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format trace_dat_format();

}  // namespace dtq
