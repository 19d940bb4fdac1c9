#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format ftrace_format();

}  // namespace dtq
