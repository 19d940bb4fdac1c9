#pragma once

#include <dtq/results.h>

#include <string>
#include <string_view>

namespace dtq {

// One cell, by RFC 4180. Text that a spreadsheet would take for a formula gets a `'` before it.
void append_csv_text(std::string& out, std::string_view text);
// A stack is as in the folded format.
void append_csv_value(std::string& out, const Value& value);

}  // namespace dtq
