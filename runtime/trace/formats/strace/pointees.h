// The memory behind the arrays that strace prints: execve's arguments and pipe's descriptors.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/abi/batch.h"

namespace dtq::strace {

template <typename Value>
void append_bytes(Value value, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// `text` is such as ["ls", "-l"]. Adds the pointers at `address`, and the strings further on.
void add_string_vector(std::string_view text, std::uint64_t address, Batch& batch);

// `text` is such as [3, 4].
void add_descriptor_pair(std::string_view text, std::uint64_t address, Batch& batch);

}  // namespace dtq::strace
