#pragma once

#include <span>
#include <string>

#include "driver/formats/result_writer.h"

namespace dtq {

inline bool is_stack(const Value& value) {
  return std::holds_alternative<Stack>(value);
}

// Or a flame graph would show a box for each instruction.
std::string_view without_offset(std::string_view frame);

enum class Offsets : bool { dropped, kept };

// The keys as one path, "name;outer;inner", whose parts hold no `;` and no line break.
std::string folded(std::span<const Value> keys, Offsets offsets);

// "name;outer;inner 42", as flame graph tools read it. Throws Error if the program has no
// aggregation and no table, and at the end if all that it printed was lines.
std::unique_ptr<ResultWriter> make_folded_writer(OutputFile& output, const Program& program,
                                                 const Messenger& messenger);

}  // namespace dtq
