#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format csv_format();

}  // namespace dtq
