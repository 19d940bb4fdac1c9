#pragma once

#include "runtime/abi/frame.h"

namespace dtq {

// What compiled code calls, for a Frame that belongs to a Machine.
const Services& engine_services();

}  // namespace dtq
