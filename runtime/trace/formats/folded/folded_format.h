#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format folded_format();

}  // namespace dtq
