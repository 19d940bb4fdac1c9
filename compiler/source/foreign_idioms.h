// What people bring from bpftrace, awk and SQL, and how D spells it. Each function gives a hint
// for an error, or nothing.
#pragma once

#include <string>
#include <string_view>

#include "compiler/source/source_file.h"

namespace dtq {

// For another language's syntax, if the place overlaps some.
std::string foreign_syntax_hint(const Location& where);

// For names that the script has not defined.
std::string_view foreign_variable_hint(std::string_view name);
std::string_view foreign_function_hint(std::string_view name);

}  // namespace dtq
