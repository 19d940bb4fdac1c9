#pragma once

#include "runtime/sources/formats.h"

namespace dtq {

Format chrome_json_format();

}  // namespace dtq
