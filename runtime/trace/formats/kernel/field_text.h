// Finds the fields in the text of an event whose print format is not known.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/formats/kernel/learned_format.h"

namespace dtq::kernel {

// Adds those that are written in one of the kernel's habits: "pid=12 comm=a b", "pos = 0, len =
// 64", "dev 8,13 ino 58" and "fd: 3, count: 1".
void find_fields(std::string_view text, std::vector<Value>& values);

// The fields of an event that the kernel prints in hex without "0x", with spaces between.
std::string_view hex_fields_of(std::string_view event);
// Reads those of the values anew.
void read_as_hex(std::string_view fields, std::vector<Value>& values);

// "8,13", "8:13" or "(8,13)" as the kernel's dev_t, or a plain number.
std::optional<Word> parse_device(std::string_view text);

}  // namespace dtq::kernel
