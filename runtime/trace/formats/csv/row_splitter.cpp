#include "runtime/trace/formats/csv/row_splitter.h"

#include <algorithm>

#include "runtime/base/input/byte_vector.h"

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

std::size_t RowSplitter::filled_width() const {
  std::size_t width = cells_.size();
  while (width > 0 && cells_[width - 1].empty()) {
    --width;
  }
  return width;
}

void RowSplitter::skip_padding(std::string_view text) {
  while (at_ < text.size() && is_padding(text[at_])) {
    ++at_;
  }
}

[[gnu::always_inline]] inline void RowSplitter::take_plain(std::string_view text) {
  std::string_view cell(text.data() + at_, text.size() - at_);
  cell = cell.substr(0, length_before_first(cell, [&](auto bytes) { return ends_cell(bytes); }));
  at_ += cell.size();
  while (!cell.empty() && (is_padding(cell.back()) || cell.back() == '\0')) {
    cell.remove_suffix(1);
  }
  cells_.emplace_back(cell.data(), cell.size());
}

std::string_view RowSplitter::without_doubled_quotes(std::string_view text) {
  if (text.find('"') == npos) {
    return text;
  }
  std::string& plain = unquoted_.emplace_back();
  for (std::size_t i = 0; i < text.size(); i += text[i] == '"' ? 2 : 1) {
    plain += text[i];
  }
  return plain;
}

RowSplitter::Outcome RowSplitter::take_quoted(std::string_view text, bool is_all) {
  const std::size_t open = at_;
  const std::size_t close = find_closing_quote(text, open + 1);
  if (close == npos) {
    return is_all ? Outcome::open_quote : Outcome::needs_more;
  }
  const std::string_view inside = text.substr(open + 1, close - open - 1);
  const std::size_t line_ends = std::ranges::count(inside, '\n');
  at_ = close + 1;
  skip_padding(text);
  if (at_ == text.size() || ends_cell(text[at_])) {
    cells_.push_back(without_doubled_quotes(inside));
    line_count_ += line_ends;
    return Outcome::row;
  }
  // The quotes are part of the text, as in `"GET /" 200`, or this one opens a later row's cell.
  at_ = open;
  if (line_ends > 0) {
    return Outcome::open_quote;
  }
  take_plain(text);
  return Outcome::row;
}

// The LF of a CRLF that has not yet arrived makes an empty row, which does no harm.
void RowSplitter::take_line_end(std::string_view text) {
  if (at_ < text.size()) {
    at_ += text.substr(at_).starts_with("\r\n") ? 2 : 1;
  }
}

RowSplitter::Outcome RowSplitter::split(std::string_view text, bool is_all) {
  cells_.clear();
  if (!unquoted_.empty()) {
    unquoted_.clear();
  }
  line_count_ = 1;
  for (at_ = 0;; ++at_) {
    skip_padding(text);
    if (at_ == text.size() || text[at_] != '"') {
      take_plain(text);
    } else if (const Outcome outcome = take_quoted(text, is_all); outcome != Outcome::row) {
      at_ = std::min(text.find_first_of("\r\n", at_), text.size());
      take_line_end(text);
      return outcome;
    }
    if (at_ == text.size() && !is_all) {
      return Outcome::needs_more;
    }
    if (at_ == text.size() || text[at_] != delimiter_) {
      take_line_end(text);
      return Outcome::row;
    }
  }
}

}  // namespace dtq::csv
