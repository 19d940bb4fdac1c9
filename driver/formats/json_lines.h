// --format json; see docs/output.md.
#pragma once

#include "driver/formats/result_writer.h"
#include "runtime/base/output/json.h"

namespace dtq {

std::unique_ptr<ResultWriter> make_json_writer(OutputFile& output);

// The line with which every stream begins.
void write_header(Json& json);
// A line for each assertion and each doubt, and then the last line.
void write_ending(Json& json, const Result& result);

void write_json(Json& json, const Value& value);

}  // namespace dtq
