// The lists of addresses that the kernel and compilers keep as text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/file_descriptor.h"

namespace dtq::symbols {

// A trace may name any path, and merely opening a pipe or a device has effects.
FileDescriptor open_regular_file(const std::string& path);

// From `offset` to the end. Empty if the file cannot be read.
std::string read_text_file(const std::string& path, std::uint64_t offset = 0);

// These remove what they return from `text`, and the separator after it.
std::string_view take_line(std::string_view& text);
std::string_view take_word(std::string_view& text);

// Takes "0x" too.
std::optional<std::uint64_t> parse_number(std::string_view text, int base);

}  // namespace dtq::symbols
