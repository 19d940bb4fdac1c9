#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format otlp_binary_format();

}  // namespace dtq
