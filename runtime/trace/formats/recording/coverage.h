#pragma once

#include <span>

#include "runtime/abi/probe.h"

namespace dtq::recording {

// Whether a recording that was made with these descriptions has all that `pattern` asks for.
// `syscall:::entry` would otherwise count only the few calls that were recorded, and look whole.
// The pattern's provider must be spelt out.
bool is_covered(const ProbeName& pattern, std::span<const ProbeName> recorded);

}  // namespace dtq::recording
