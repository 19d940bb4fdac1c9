#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format jaeger_format();

}  // namespace dtq
