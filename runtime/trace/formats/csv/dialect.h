#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dtq::csv {

// How one table is laid out.
struct Dialect {
  char delimiter;
  std::vector<std::string> headings;
  // The bytes and the lines up to the end of the header.
  std::size_t header_end;
  std::size_t header_lines;
  // Rows of text above the header.
  std::size_t title_rows;
  // '.' or ',' if the first rows leave no doubt; else 0, or with semicolons records::either_mark.
  char decimal_mark;
};

// Finds the header of a table, if the text is one. Nearly any text can be cut at its commas, so
// most rows must be as wide as the header, and it must name a usual column or one of numbers.
std::optional<Dialect> find_dialect(std::string_view head, bool is_whole);

}  // namespace dtq::csv
