#include "driver/parts/joined_csv.h"

#include <fmt/format.h>

#include <algorithm>

namespace dtq::parts {
namespace {

// The cells keep their quotes.
std::vector<std::string> take_row(std::string_view& text) {
  std::vector<std::string> cells(1);
  for (bool is_quoted = false; !text.empty();) {
    const char next = text.front();
    text.remove_prefix(1);
    is_quoted ^= next == '"';
    if (is_quoted || (next != ',' && next != '\n')) {
      cells.back() += next;
    } else if (next == ',') {
      cells.emplace_back();
    } else {
      break;
    }
  }
  return cells;
}

std::string line_of(const std::vector<std::string>& cells) {
  return fmt::format("{}\n", fmt::join(cells, ","));
}

}  // namespace

void JoinedCsv::add(std::string_view text) {
  if (text.empty()) {
    return;
  }
  std::vector<std::string> columns = take_row(text);
  if (text.empty()) {
    last_heading_ = line_of(columns);
    return;
  }
  // A new column goes after the one that it follows here.
  auto place = columns_.begin();
  for (const std::string& column : columns) {
    const auto known = std::ranges::find(columns_, column);
    place = std::next(known != columns_.end() ? known : columns_.insert(place, column));
  }
  parts_.push_back({std::move(columns), text.size()});
  rows_.append(text);
}

void JoinedCsv::write_rows(const Part& part, std::string_view rows, std::string& out) const {
  if (part.columns == columns_) {
    out += rows;
    return;
  }
  while (!rows.empty()) {
    std::vector<std::string> own = take_row(rows);
    own.resize(part.columns.size() + 1);
    std::vector<std::string> cells;
    cells.reserve(columns_.size());
    for (const std::string& column : columns_) {
      cells.push_back(own[std::ranges::find(part.columns, column) - part.columns.begin()]);
    }
    out += line_of(cells);
  }
}

void JoinedCsv::write(OutputFile& output) const {
  output.text() += parts_.empty() ? last_heading_ : line_of(columns_);
  std::uint64_t offset = 0;
  for (const Part& part : parts_) {
    std::string rows(part.size, '\0');
    for (std::size_t done = 0; done < rows.size();) {
      done += rows_.read(offset + done, std::span(rows).subspan(done));
    }
    offset += part.size;
    write_rows(part, rows, output.text());
    output.flush_if_large();
  }
  output.flush();
}

}  // namespace dtq::parts
