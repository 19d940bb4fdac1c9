// What the formats that have their spans in JSON share.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/trace/formats/documents/json_cursor.h"
#include "runtime/trace/formats/spans/span_reader.h"

namespace dtq::spans {

// For a file of objects, which may be in arrays and may follow one another. `read` takes one of
// them. After damage, reading goes on at the next line that begins with a bracket.
ReadSpans each_json_object(void (*read)(documents::JsonCursor& json, SpanSink& sink));

// A time, in nanoseconds. It is written in units of ten to the power of `scale` of those, and is
// nothing for a null. What is no number is -1, so that only its own span is lost.
std::optional<Word> read_time(documents::JsonCursor& json, int scale);
inline constexpr int in_microseconds = 3;

// Passes over an array, and gives its length.
std::uint64_t count_elements(documents::JsonCursor& json);

}  // namespace dtq::spans
