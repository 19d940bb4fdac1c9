#pragma once

#include <optional>

#include "compiler/check/tree.h"

namespace dtq {

// What the emitted code would compute, or nothing if it would fault. As in DTrace, though, a
// remainder has C's sign here.
std::optional<Word> fold(tree::Arithmetic how, Word left, Word right, bool is_signed);

// The same for two doubles. The result is a double's bits, or a comparison's truth.
Word fold_reals(tree::Arithmetic how, double left, double right);

}  // namespace dtq
