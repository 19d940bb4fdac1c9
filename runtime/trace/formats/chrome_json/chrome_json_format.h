#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format chrome_json_format();

}  // namespace dtq
