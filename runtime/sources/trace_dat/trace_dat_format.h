#pragma once

#include "runtime/sources/formats.h"

namespace dtq {

Format trace_dat_format();

}  // namespace dtq
