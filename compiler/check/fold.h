#pragma once

#include "compiler/check/tree.h"

namespace dtq {

// What the emitted code would compute. A divisor must not be 0.
Word fold(tree::Arithmetic how, Word left, Word right, bool is_signed);

}  // namespace dtq
