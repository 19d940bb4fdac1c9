// The memory behind the arrays that strace prints: execve's arguments and pipe's descriptors.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/abi/batch.h"

namespace dtq::strace {

// `text` is such as ["ls", "-l"]. Adds the pointers at `address`, and the strings further on.
void add_string_vector(std::string_view text, std::uint64_t address, Batch& batch);

// `text` is such as [3, 4].
void add_descriptor_pair(std::string_view text, std::uint64_t address, Batch& batch);

}  // namespace dtq::strace
