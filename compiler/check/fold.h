#pragma once

#include <optional>

#include "compiler/check/tree.h"

namespace dtq {

// What the emitted code would compute, or nothing if it would fault. As in DTrace, though, a
// remainder has C's sign here.
std::optional<Word> fold(tree::Arithmetic how, Word left, Word right, bool is_signed);

}  // namespace dtq
