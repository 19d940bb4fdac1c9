#pragma once

#include "compiler/check/tree.h"

namespace dtq {

// What the emitted code would compute, except that here, as in DTrace, a remainder has C's sign. A
// divisor must not be 0.
Word fold(tree::Arithmetic how, Word left, Word right, bool is_signed);

}  // namespace dtq
