#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace dtq::csv {

// Where cells end, and which of them end a row.
struct CellEnds {
  // Offsets in the text.
  std::uint32_t* cells;
  // Places in `cells`.
  std::uint32_t* rows;
  std::uint32_t cell_count;
  std::uint32_t row_count;
};

// Adds the cells from the one that begins at `from`, as long as their quotes are exactly as in RFC
// 4180 and hold no line end. It stops before either list would overrun its `room`. Input::padding
// bytes after the text must be readable.
void find_regular_cells(std::string_view text, std::size_t from, char delimiter, std::size_t room,
                        CellEnds& ends);

}  // namespace dtq::csv
