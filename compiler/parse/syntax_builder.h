#pragma once

#include <DParser.h>

#include <optional>
#include <span>

#include "compiler/parse/scanner.h"
#include "compiler/parse/syntax.h"

namespace dtq {

// Turns ANTLR's tree for one item into our own. A provider definition gives nothing: it describes
// probes for a linker to build, and a script has no use for it.
std::optional<syntax::Item> build_item(grammar::DParser::ItemContext& item,
                                       std::span<const Token> tokens);

}  // namespace dtq
