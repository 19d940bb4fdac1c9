// The memory behind the arrays and structures that strace prints: execve's arguments, pipe's
// descriptors, socket addresses, message headers, and the flags of openat2 and clone3.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/trace/arch/argument_types.h"
#include "runtime/trace/model/event_block.h"

namespace dtq::strace {

// `text` is an argument, such as [3, 4] or {sa_family=AF_INET, sin_port=htons(80), ...}.
// Adds its bytes to the last event, as far as they are known.
void add_pointee(ArgumentForm form, std::string_view text, std::string_view machine,
                 bool has_returned, std::uint64_t address, EventBlock& events);

}  // namespace dtq::strace
