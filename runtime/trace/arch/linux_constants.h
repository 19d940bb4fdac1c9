#pragma once

#include <optional>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq {

// The value of a name from Linux's system call interface: ENOENT, SIGKILL, O_RDONLY, TCGETS.
// `machine` is as uname gives it, or empty for this one.
std::optional<Word> find_linux_constant(std::string_view name, std::string_view machine = "");

}  // namespace dtq
