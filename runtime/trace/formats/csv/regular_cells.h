#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace dtq::csv {

struct RegularCells {
  std::uint32_t count;
  // Whether the last of them ends its row.
  bool ends_row;
  // Whether a quoted one may have a line end in it.
  bool has_line_end;
};

// Finds where cells end, from the one that begins at `from`, as long as their quotes are exactly as
// in RFC 4180. It stops at the end of the row, and where `room` has less than 64 places left.
// Input::padding bytes after the text must be readable.
RegularCells find_regular_cells(std::string_view text, std::size_t from, char delimiter,
                                std::uint32_t* ends, std::size_t room);

}  // namespace dtq::csv
