#pragma once

#include <dtq/results.h>

#include <string>
#include <string_view>

#include "driver/formats/amount.h"
#include "driver/formats/result_writer.h"

namespace dtq {

// For a script that has no tables.
std::unique_ptr<ResultWriter> make_csv_writer(OutputFile& output, const Program& program);

// One cell, by RFC 4180. Text that a spreadsheet would take for a formula gets a `'` before it.
void append_csv_text(std::string& out, std::string_view text);
// A stack is as in the folded format.
void append_csv_value(std::string& out, const Value& value);
// Two cells, of which an open bound's is empty.
std::string csv_bounds(const Bounds& bounds);

// The name, and `width` cells for the values.
void append_csv_cells(std::string& out, std::string_view name, std::span<const Value> values,
                      std::size_t width);

}  // namespace dtq
