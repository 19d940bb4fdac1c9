// The arguments of a system call, and what they point to, as strace shows them.
#pragma once

#include <string>
#include <string_view>

#include "runtime/engine/state/guest_memory.h"
#include "runtime/trace/arch/argument_types.h"
#include "runtime/trace/arch/pointees.h"

namespace dtq {

// One that a log's reader has made up is "...".
std::string address_text(Word address);
std::string value_text(const ArgumentType& type, Word value, std::string_view machine);

// Empty if the trace lacks the bytes.
std::string pointee_text(GuestMemory& memory, const Pointee& pointee, const PointeeUse& use);

}  // namespace dtq
