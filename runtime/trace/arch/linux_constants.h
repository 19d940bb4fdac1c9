#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "runtime/base/word.h"

namespace dtq {

// The value of a name from Linux's system call interface: ENOENT, SIGKILL, O_RDONLY, TCGETS.
// `machine` is as uname gives it, or empty for this one.
std::optional<Word> find_linux_constant(std::string_view name, std::string_view machine = "");

// With its value on this machine.
using LinuxConstant = std::pair<std::string_view, Word>;

// Those from `first` to `last`, in the order of the list. None if this machine lacks either.
std::span<const LinuxConstant> linux_constants_between(std::string_view first,
                                                       std::string_view last);

}  // namespace dtq
