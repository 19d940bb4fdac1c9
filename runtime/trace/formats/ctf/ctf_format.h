#pragma once

#include "runtime/trace/model/format.h"

namespace dtq {

Format ctf_format();

}  // namespace dtq
