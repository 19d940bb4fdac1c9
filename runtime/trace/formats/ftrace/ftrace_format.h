#pragma once

#include "runtime/trace/model/format.h"

namespace dtq {

Format ftrace_format();

}  // namespace dtq
