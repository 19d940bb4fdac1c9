#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format otlp_json_format();

}  // namespace dtq
