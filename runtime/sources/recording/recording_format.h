#pragma once

#include "runtime/sources/formats.h"

namespace dtq {

Format recording_format();

}  // namespace dtq
