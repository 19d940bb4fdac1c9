// The compiler's face to the driver: scripts in, a Program out.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/environment.h"
#include "compiler/script_text.h"
#include "compiler/source/diagnostic.h"
#include "runtime/abi/program.h"

namespace dtq {

class CodeCache;

namespace tree {
struct Script;
}

struct CompileRequest {
  // They make one program, and share its variables.
  std::vector<ScriptText> scripts = {};
  // See read_libraries_beside().
  std::vector<ScriptText> libraries = {};
  std::vector<ScriptText> bundled_libraries = {};
  // $1, $2 and so on.
  std::vector<std::string> macro_arguments = {};
  std::optional<std::int32_t> target = {};
  // "name" or "name=value". These win over the scripts' pragmas.
  std::vector<std::string> options = {};
  // Stops after the plan, and leaves the program without a handler.
  bool skips_code = false;
  // If set, the machine code may be that of an earlier request with the same one.
  std::shared_ptr<CodeCache> code_cache = {};
  // A clause without braces then prints nothing.
  bool silences_bare_clauses = false;
  // Sees the checked script, and may add to its plan before the code is made.
  std::function<void(const tree::Script&, CapturePlan&)> review = {};
};

std::shared_ptr<CodeCache> make_code_cache();

// Throws CompileError for a fault in a script, and Error for anything else.
Program compile(const CompileRequest& request, const Environment& environment, Warnings& warnings);

}  // namespace dtq
