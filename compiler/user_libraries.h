// Finds the user's `.d` libraries: those of -L, and those that `#pragma D depends_on library`
// names.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/script_text.h"
#include "compiler/source/diagnostic.h"

namespace dtq {

// The name in each such pragma that is not in a comment.
std::vector<std::string_view> dependencies_in(std::string_view text);

// The files that the scripts name and that lie beside them, and those that these name in turn.
// They are read early, so that they can be stored and sent with the scripts. Throws Error.
std::vector<ScriptText> read_libraries_beside(std::span<const ScriptText> scripts);

struct LibraryPlaces {
  std::span<const std::string> folders;
  std::span<const ScriptText> beside;
  std::span<const ScriptText> bundled;
};

// The libraries, each after those that it needs, and then the scripts. All have been through
// `prepare`, which may rule a pragma out. Throws Error.
std::vector<ScriptText> with_libraries(std::span<const ScriptText> scripts,
                                       const LibraryPlaces& places,
                                       const std::function<ScriptText(ScriptText)>& prepare,
                                       Warnings& warnings);

}  // namespace dtq
