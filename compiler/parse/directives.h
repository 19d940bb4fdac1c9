#pragma once

#include "compiler/parse/parse.h"

namespace dtq {

// Carries out a line that begins with `#`.
void apply_directive(const Location& line, ParseContext& context, syntax::Script& script);

}  // namespace dtq
