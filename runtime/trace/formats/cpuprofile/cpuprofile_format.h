#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format cpuprofile_format();

}  // namespace dtq
