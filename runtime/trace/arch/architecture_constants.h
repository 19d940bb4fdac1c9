#pragma once

#include <optional>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq {

// The value of one of Linux's constants, if on that machine it is another than on x86-64.
std::optional<Word> find_architecture_constant(std::string_view name, std::string_view machine);

}  // namespace dtq
