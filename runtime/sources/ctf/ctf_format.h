#pragma once

#include "runtime/sources/formats.h"

namespace dtq {

Format ctf_format();

}  // namespace dtq
