// The lists of addresses that the kernel and compilers keep as text.
#pragma once

#include <cstdint>
#include <string>

#include "runtime/base/file_descriptor.h"

namespace dtq::symbols {

// A trace may name any path, and merely opening a pipe or a device has effects.
FileDescriptor open_regular_file(const std::string& path);

// From `offset` to the end. Empty if the file cannot be read.
std::string read_text_file(const std::string& path, std::uint64_t offset = 0);

}  // namespace dtq::symbols
