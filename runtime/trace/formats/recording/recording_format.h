#pragma once

#include "runtime/trace/model/format.h"

namespace dtq {

Format recording_format();

}  // namespace dtq
