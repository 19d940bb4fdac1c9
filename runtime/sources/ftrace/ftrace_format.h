#pragma once

#include "runtime/sources/formats.h"

namespace dtq {

Format ftrace_format();

}  // namespace dtq
