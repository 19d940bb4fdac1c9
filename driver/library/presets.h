// A script can say which of its parameters suit one use, in a line of a comment:
//
//    * For flame graphs: mode=stack
#pragma once

#include <string_view>

#include "compiler/compile.h"

namespace dtq {

// Adds the arguments of each "For USE:" line, but for parameters that have one.
void add_presets(CompileRequest& request, std::string_view use);

}  // namespace dtq
