// The names of functions, as people know them.
#pragma once

#include <string>
#include <string_view>

namespace dtq::symbols {

// C++, and Rust without its hashes. Any other name comes back as it is.
std::string demangle(std::string_view name);

// Of two names for one address, whether the first is the one that a programmer would write: `write`
// before `__write` and `__libc_write`.
bool is_better_alias(std::string_view name, bool is_local, std::string_view other,
                     bool is_other_local);

}  // namespace dtq::symbols
