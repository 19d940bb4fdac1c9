#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "driver/cli/flag.h"

namespace dtq {

// What the command line says about the scripts.
struct ScriptChoice {
  // -s names a script; -n, -f, -m and -P give its text.
  struct Script {
    std::string argument;
    std::optional<LastPart> last_part;
  };

  std::vector<Script> scripts;
  std::vector<std::string> macro_arguments;
  std::optional<std::int32_t> target;
  // "name" or "name=value": those of -x, and those that other flags stand for.
  std::vector<std::string> options;

  // -n, -s and their kin, alone.
  FlagGroup naming_flags();
  // Those, and the options.
  FlagGroup flags();

  // These throw UsageError.
  void require_script(std::string_view example) const;
  void validate() const;

  bool reads_standard_input() const;
  // Throws Error if writing to `output` would alter a script, a library or one of the traces.
  void protect(std::vector<std::string> traces, const std::string& output) const;
  // Reads the files. Throws Error.
  CompileRequest request() const;
};

}  // namespace dtq
