#pragma once

#include "runtime/trace/model/format.h"

namespace dtq {

Format chrome_json_format();

}  // namespace dtq
