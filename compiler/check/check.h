// The check stage: syntax in, a typed tree out.
#pragma once

#include <functional>
#include <span>

#include "compiler/check/tree.h"
#include "compiler/environment.h"
#include "compiler/parse/syntax.h"
#include "compiler/script_text.h"
#include "compiler/source/diagnostic.h"

namespace dtq {

struct Unit {
  syntax::Script syntax;
  LastPart last_part = LastPart::name;
  // A script may use any name of a bundled library for something of its own.
  bool is_bundled_library = false;
};

// The bundled libraries, of which those with clauses are parsed only if the script needs them.
struct Followers {
  std::span<const ScriptText> libraries = {};
  // The unit lasts as long as the others.
  std::function<const Unit&(const ScriptText&)> parse = {};
};

// The units share their variables and types, in order. Throws CompileError.
tree::Script check(std::span<const Unit> units, const Options& options,
                   const Environment& environment, Warnings& warnings,
                   const Followers& followers = {});

}  // namespace dtq
