// The code that looks at 64 bytes at once, on texts whose quotes and ends fall at every place.
#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/csv/row_splitter.h"
#include "runtime/trace/formats/records/json_extent.h"
#include "tests/support/property.h"

namespace dtq::test {
namespace {

std::string text_from(const std::vector<std::string>& pieces, int most) {
  std::string text;
  for (int count = *rc::gen::inRange(0, most); count > 0; --count) {
    text += *rc::gen::elementOf(pieces);
  }
  return text;
}

std::string as_cell(const std::string& text) {
  if (text.find_first_of(",\"\r\n ") == std::string::npos && *rc::gen::arbitrary<bool>()) {
    return text;
  }
  std::string cell = "\"";
  for (const char c : text) {
    cell.append(c == '"' ? 2 : 1, c);
  }
  // Blanks around a cell take it off the quick way.
  return *rc::gen::inRange(0, 20) == 0 ? ' ' + cell + "\" " : cell + '"';
}

TEST_CASE("csv: any cells come back as they were written") {
  check_property(150, [] {
    const std::size_t width = *rc::gen::element(1, 3, 12, 1200);
    std::vector<std::vector<std::string>> rows(1 + (100 / width), std::vector<std::string>(width));
    const std::string line_end = *rc::gen::element<std::string>("\n", "\r\n");
    // Rows without line ends in their cells are found many at a time.
    const std::string inner_end = *rc::gen::element<std::string>("\n", "\r\n", "b", "");
    std::string table;
    for (std::vector<std::string>& row : rows) {
      for (std::string& cell : row) {
        cell = text_from({"a", "12345", "é", ",", "\"", inner_end, " "}, width < 20 ? 20 : 2);
        table += as_cell(cell) + (&cell == &row.back() ? line_end : ",");
      }
    }
    const std::string padded = table + std::string(Input::padding, '"');
    std::string_view rest(padded.data(), table.size());
    csv::RowSplitter splitter(',');
    for (const std::vector<std::string>& row : rows) {
      const bool was_found = splitter.split_next(rest);
      RC_ASSERT(was_found || splitter.split(rest, false) == csv::RowSplitter::Outcome::row);
      RC_ASSERT(splitter.width() == width);
      for (std::size_t i = 0; i < width; ++i) {
        RC_ASSERT(splitter.cell(i) == row[i]);
      }
      RC_ASSERT(std::cmp_equal(was_found ? 1 : splitter.line_count(),
                               std::ranges::count(rest.substr(0, splitter.length()), '\n')));
      rest.remove_prefix(splitter.length());
    }
    RC_ASSERT(rest.empty());
  });
}

std::string random_json(int depth) {
  const int kind = depth == 0 ? 0 : *rc::gen::inRange(0, 3);
  if (kind == 0) {
    return '"' + text_from({"a", "1234567", "é", "\\\"", "\\\\", "{", "]", "}"}, 30) + '"';
  }
  std::string text = kind == 1 ? "[1" : "{\"a\":\n1";
  for (int count = *rc::gen::inRange(0, 4); count > 0; --count) {
    text += (kind == 1 ? ", " : ", " + random_json(0) + ':') + random_json(depth - 1);
  }
  return text + (kind == 1 ? ']' : '}');
}

// Nothing gives -1.
std::ptrdiff_t json_length(const std::string& text) {
  const std::string padded = text + std::string(Input::padding, '"');
  const char* const end = records::find_json_end(padded.data(), padded.data() + text.size());
  return end == nullptr ? -1 : end - padded.data();
}

TEST_CASE("json: the end of a value is found, and a part of one has none") {
  check_property(300, [] {
    const std::string value = random_json(3);
    RC_ASSERT(json_length(value + "]}\"\n") == std::ssize(value));
    RC_ASSERT(json_length(value.substr(0, *rc::gen::inRange<std::size_t>(1, value.size()))) == -1);
  });
}

TEST_CASE("json: a value that is broken has no end") {
  for (const char* text : {"[1}", "{[}]", "\"a\nb\"", "[\"\xff\"]", "[\\]", "[\x01]"}) {
    CAPTURE(text);
    CHECK(json_length(text) == -1);
  }
}

}  // namespace
}  // namespace dtq::test
