// The compiler's face to the driver: scripts in, a Program out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/environment.h"
#include "compiler/script_text.h"
#include "compiler/source/diagnostic.h"
#include "runtime/abi/program.h"

namespace dtq {

struct CompileRequest {
  // They make one program, and share its variables.
  std::vector<ScriptText> scripts = {};
  std::vector<ScriptText> bundled_libraries = {};
  // $1, $2 and so on.
  std::vector<std::string> macro_arguments = {};
  std::optional<std::int32_t> target = {};
  // "name" or "name=value". These win over the scripts' pragmas.
  std::vector<std::string> options = {};
  // Stops after the plan, and leaves the program without a handler.
  bool skips_code = false;
};

// Throws CompileError for a fault in a script, and Error for anything else.
Program compile(const CompileRequest& request, const Environment& environment, Warnings& warnings);

}  // namespace dtq
