// Finds the bundled `.d` libraries that a program needs.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/script_text.h"

namespace dtq {

// The bundled libraries that provide a name which `text` mentions, each after those that it depends
// on. Parsing all of them would cost more than the rest of a short run. A library lists its names
// after "Provides:" in a comment, and has no clauses, so one that is loaded in vain changes
// nothing.
std::vector<ScriptText> select_bundled_libraries(std::span<const ScriptText> bundled,
                                                 std::string_view text);

// A bundled library with clauses is a follower: it keeps track of something for the functions and
// arrays that it lists after "Serves:", and cannot do without what it lists after "Requires:".
bool serves(const ScriptText& library, std::string_view name);
std::vector<std::string> requirements_of(const ScriptText& library);

}  // namespace dtq
