#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format ctf_format();

}  // namespace dtq
