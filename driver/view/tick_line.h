// Finds what can be charted in a line that a script printed.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/engine/listener.h"

namespace dtq::view {

struct TickLine {
  struct Column {
    // Among the line's values.
    std::size_t place;
    std::string title;
    double value;
    // "ns", "bytes", "percent" or nothing.
    std::string_view unit;
  };

  // The same for all lines of one printf().
  std::string shape;
  // What tells the line from the others of its tick: its names and ids.
  std::string key;
  std::vector<Column> columns;
};

// Integers and doubles count, and so do the strings of format_duration() and its kin.
bool has_numbers(const Printout& printout);

// What a line without numbers would head the next with: its values, or else its words.
std::vector<std::string> headings_in(const Printout& printout);

// `headings` title the columns if there are as many of them.
TickLine read_tick_line(const Printout& printout, const std::vector<std::string>& headings);

std::vector<std::string> words_of(const std::string& text);

}  // namespace dtq::view
