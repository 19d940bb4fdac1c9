// What of a firing is worth showing with a slice.
#pragma once

#include <functional>
#include <string_view>

#include "driver/inspect/firings.h"

namespace dtq {

// The name that the program gave the thread, or else its execname.
std::string_view thread_name(const RawFiring& firing);

// Visits the named arguments, then the captured memory as text, then the other fields. Memory goes
// by the argument that points to it, as `*arg1`. What only restates something else is left out.
void visit_slice_fields(
    const RawFiring& firing,
    const std::function<void(std::string_view name, const FiringValue& value)>& visit);

}  // namespace dtq
