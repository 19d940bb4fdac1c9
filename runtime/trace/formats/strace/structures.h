// The memory behind the structures that strace prints: socket addresses, the address and the
// descriptors in a message's header, and the flags of openat2 and clone3.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/abi/batch.h"

namespace dtq::strace {

// `text` is such as {sa_family=AF_INET, sin_port=htons(80), sin_addr=inet_addr("127.0.0.1")}. Adds
// the structure's bytes as far as they are known, and nothing for one of any other kind.
void add_structure(std::string_view text, std::uint64_t address, Batch& batch);

// `text` is such as [16], or [128 => 16] where the call changed it.
void add_int(std::string_view text, bool has_returned, std::uint64_t address, Batch& batch);

}  // namespace dtq::strace
