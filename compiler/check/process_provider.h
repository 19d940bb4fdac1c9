// DTrace has a plockstat provider for each process, with the pid in its name. dtq has one for all,
// so that it covers processes that do not exist yet, and takes the pid as part of the predicate.
#pragma once

#include <optional>
#include <string>

#include "compiler/parse/syntax.h"

namespace dtq {

// "plockstat" for "plockstat123", and any other provider as it is.
std::string without_process(const std::string& provider);

// The clause's own, with a test of the pid before it if a description asks for one.
std::optional<syntax::Expression> predicate_of(const syntax::Clause& clause);

}  // namespace dtq
