// Events about a thread that /proc tells best.
#pragma once

#include <cstdint>

#include "runtime/trace/live/ptrace/event_writer.h"

namespace dtq::live {

// These two add an event only if the fact differs from what was last told.
void tell_name(Tracee& teller, Tracee& renamed, EventWriter& writer);
void tell_credentials(Tracee& tracee, EventWriter& writer);

// The code that overlaps a range of addresses.
void tell_mappings(Tracee& tracee, std::uint64_t start, std::uint64_t size, EventWriter& writer);

// The thread whose `comm` in /proc the descriptor is open on.
std::optional<std::int32_t> owner_of_name_file(const Tracee& tracee, Word descriptor);
bool holds_name_file(const Tracee& tracee);

}  // namespace dtq::live
