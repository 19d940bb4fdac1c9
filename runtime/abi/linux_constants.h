#pragma once

#include <optional>
#include <string_view>

#include "runtime/abi/word.h"

namespace dtq {

// The value of a name from Linux's system call interface: ENOENT, SIGKILL, O_RDONLY, TCGETS. Where
// architectures differ, it is the value on the one that dtq was built for.
std::optional<Word> find_linux_constant(std::string_view name);

}  // namespace dtq
