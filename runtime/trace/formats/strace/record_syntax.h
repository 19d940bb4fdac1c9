// The syntax of one line. A call is read from both ends, so that its arguments, which are most of
// the text and all of the difficulty, are not looked at unless the script wants them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/trace/formats/strace/record.h"

namespace dtq::strace {

enum class Match : std::uint8_t {
  none,
  // A call begins, but the line does not end like one.
  start,
  whole,
};

Match parse_record(std::string_view line, Record& record);

// Reads how a call ends. What comes before the ending becomes the record's arguments.
bool parse_ending(std::string_view text, Record& record);

// Reads a message such as "strace: Process 12 attached" from the end of a line, and removes it.
bool take_message(std::string_view& line, Record& record);

// Whether a whole call has its result where strace puts it unless told otherwise, in column 40 or
// later. Other text seldom does.
bool is_aligned(std::string_view line, const Record& record);

}  // namespace dtq::strace
