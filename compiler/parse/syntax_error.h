#pragma once

#include <cstddef>
#include <span>

#include "compiler/parse/scanner.h"

namespace dtq {

// Explains why the parser could not go on at `tokens[at]`.
[[noreturn]] void report_syntax_error(std::span<const Token> tokens, std::size_t at);

}  // namespace dtq
