#include "runtime/trace/formats/csv/row_splitter.h"

#include <algorithm>
#include <array>

#include "runtime/trace/formats/csv/regular_cells.h"

namespace dtq::csv {
namespace {

constexpr std::size_t npos = std::string_view::npos;

std::size_t find_closing_quote(std::string_view text, std::size_t from) {
  std::size_t at = text.find('"', from);
  while (at != npos && text.substr(at).starts_with("\"\"")) {
    at = text.find('"', at + 2);
  }
  return at;
}

}  // namespace

std::string_view RowSplitter::unwrapped(std::string_view cell, std::size_t index) {
  const auto pads = [&](char c) { return is_padding(c); };
  take_while(cell, pads);
  if (!cell.starts_with('"') || std::ranges::binary_search(literal_cells_, index)) {
    take_suffix_while(cell, [&](char c) { return pads(c) || c == '\0'; });
    return cell;
  }
  take_suffix_while(cell, pads);
  cell = cell.substr(1, cell.size() - 2);
  if (!contains(cell, "\"")) {
    return cell;
  }
  has_odd_cells_ = true;
  std::string& plain = unquoted_.emplace_back();
  for (std::size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) {
    plain += cell[i];
  }
  return plain;
}

std::size_t RowSplitter::filled_width() {
  std::size_t width = width_;
  while (width > 0 && cell(width - 1).empty()) {
    --width;
  }
  return width;
}

std::size_t RowSplitter::after_padding(std::size_t at) const {
  while (at < text_.size() && is_padding(text_[at])) {
    ++at;
  }
  return at;
}

// For a cell that is padded, that has a stray quote, or that the text cuts off. Unless it gives
// `row`, the cell has no end, and `at` is on the line that is to be taken.
RowSplitter::Outcome RowSplitter::find_odd_end(std::size_t& at, bool is_all) {
  const std::array<char, 3> endings = {delimiter_, '\n', '\r'};
  at = after_padding(at);
  if (at < text_.size() && text_[at] == '"') {
    const std::size_t close = find_closing_quote(text_, at + 1);
    if (close == npos) {
      return is_all ? Outcome::open_quote : Outcome::needs_more;
    }
    const std::size_t end = after_padding(close + 1);
    if (end == text_.size() || std::ranges::count(endings, text_[end]) != 0) {
      at = end;
      return Outcome::row;
    }
    // The quotes are part of the text, as in `"GET /" 200`, or this one opens a later row's cell.
    if (contains(text_.substr(at, close - at), "\n")) {
      return Outcome::open_quote;
    }
    has_odd_cells_ = true;
    literal_cells_.push_back(width_);
  }
  at = std::min(text_.find_first_of({endings.data(), endings.size()}, at), text_.size());
  return Outcome::row;
}

RowSplitter::Outcome RowSplitter::end_first_row(std::size_t at, bool may_span_lines,
                                                Outcome outcome) {
  line_count_ = 1 + (may_span_lines ? std::ranges::count(text_.substr(0, at), '\n') : 0);
  if (at == text_.size()) {
    length_ = at;
  } else {
    end_row(at);
  }
  return outcome;
}

RowSplitter::Outcome RowSplitter::split(std::string_view text, bool is_all) {
  forget_cells();
  text_ = text;
  start_ = 0;
  width_ = 0;
  next_row_ = 1;
  for (bool is_odd = false;; is_odd = true) {
    if (ends_.size() < width_ + (usual_room / 2)) [[unlikely]] {
      ends_.resize(2 * ends_.size());
      rows_.resize(ends_.size());
    }
    cells_ = ends_.data();
    CellEnds found = {ends_.data(), rows_.data(), static_cast<std::uint32_t>(width_ + 1), 0};
    find_regular_cells(text, start_of(width_), delimiter_, ends_.size(), found);
    row_count_ = found.row_count;
    if (row_count_ > 0) [[likely]] {
      width_ = rows_[0];
      return end_first_row(end_of(width_ - 1), is_odd, Outcome::row);
    }
    width_ = found.cell_count - 1;
    std::size_t at = start_of(width_);
    if (const Outcome outcome = find_odd_end(at, is_all); outcome != Outcome::row) {
      return end_first_row(std::min(text.find_first_of("\r\n", at), text.size()), true, outcome);
    }
    ends_[++width_] = static_cast<std::uint32_t>(at);
    if (at == text.size() || text[at] != delimiter_) {
      return end_first_row(at, true,
                           at == text.size() && !is_all ? Outcome::needs_more : Outcome::row);
    }
  }
}

}  // namespace dtq::csv
