#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format jfr_format();

}  // namespace dtq
