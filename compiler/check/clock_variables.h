// Scripts from Solaris and macOS write `self->start = 0` and later `self->start = timestamp`. That
// works there, since a store does not cut the value to the variable's type.
#pragma once

#include "compiler/parse/syntax.h"

namespace dtq {

// Whether some clause assigns the variable, or an element of it, a value made from a clock.
bool holds_time(const syntax::Expression& variable, const syntax::Script& script);

}  // namespace dtq
