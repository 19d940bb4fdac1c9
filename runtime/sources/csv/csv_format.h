#pragma once

#include "runtime/sources/formats.h"

namespace dtq {

Format csv_format();

}  // namespace dtq
