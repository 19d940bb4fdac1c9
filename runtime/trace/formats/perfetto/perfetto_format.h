#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format perfetto_format();

}  // namespace dtq
