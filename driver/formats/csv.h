#pragma once

#include <dtq/results.h>

#include <string>
#include <string_view>

#include "driver/formats/result_writer.h"

namespace dtq {

std::unique_ptr<ResultWriter> make_csv_writer(OutputFile& output, const Program& program);

// One cell, by RFC 4180. Text that a spreadsheet would take for a formula gets a `'` before it.
void append_csv_text(std::string& out, std::string_view text);
// The name, and `width` cells for the values. A stack is as in the folded format.
void append_csv_cells(std::string& out, std::string_view name, std::span<const Value> values,
                      std::size_t width);

}  // namespace dtq
