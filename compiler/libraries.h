// Finds the `.d` libraries that a program needs.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/script_text.h"
#include "compiler/source/diagnostic.h"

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

// The libraries that the scripts name in a `#pragma D depends_on library` and that lie beside
// them, each after those that it names in turn. Throws Error.
std::vector<ScriptText> read_libraries_beside(std::span<const ScriptText> scripts);

// Whether one of them has the same file name.
bool has_library(std::span<const ScriptText> libraries, const std::string& path);

// For each such pragma that names none of the texts, no bundled library and none of DTrace's.
void warn_of_missing_libraries(std::span<const ScriptText> texts,
                               std::span<const ScriptText> bundled, Warnings& warnings);

// The `.d` files in the folders, by name, each after those that it names in a
// `#pragma D depends_on library`. Throws Error.
std::vector<ScriptText> read_library_folders(std::span<const std::string> folders);

}  // namespace dtq
