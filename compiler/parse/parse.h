// The parse stage: text in, syntax out.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "compiler/parse/macros.h"
#include "compiler/parse/syntax.h"
#include "runtime/abi/options.h"

namespace dtq {

// What the scripts of one program share while they are parsed, and what parsing them changes.
struct ParseContext {
  // `#pragma D option` sets these.
  Options& options;
  Macros& macros;
  // As in C, a name reads differently once a typedef has made it a type.
  std::set<std::string, std::less<>> type_names;
};

// Throws CompileError.
syntax::Script parse(std::unique_ptr<const SourceFile> file, ParseContext& context);

}  // namespace dtq
