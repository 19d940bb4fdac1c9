// How trace(), tracemem() and print() show a value.
#pragma once

#include <string>
#include <string_view>

#include "runtime/abi/options.h"
#include "runtime/abi/string_pool.h"
#include "runtime/abi/type.h"

namespace dtq {

void append_traced(std::string& out, Type type, Word word, const StringPool& strings,
                   const Options& options);

// Two spaces, then the text padded to a width in bytes. With a width of 0, the text alone.
void append_column(std::string& out, std::string_view text, std::size_t width);

// A newline, then a line for each frame.
void append_stack(std::string& out, std::string_view stack, std::size_t indent);

// Sixteen bytes a line, in hexadecimal and as text, under a heading.
void append_hex_dump(std::string& out, std::string_view bytes);

// An object with the names and types of its members; those that are zero are left out, and so is
// whatever begins past `limit` bytes.
void append_object(std::string& out, Type type, Word address, std::string_view bytes,
                   std::size_t limit);

}  // namespace dtq
