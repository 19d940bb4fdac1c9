#pragma once

#include "runtime/trace/model/format.h"

namespace dtq {

Format csv_format();

}  // namespace dtq
