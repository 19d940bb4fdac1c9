#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format speedscope_format();

}  // namespace dtq
