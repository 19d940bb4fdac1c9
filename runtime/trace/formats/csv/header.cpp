#include "runtime/trace/formats/csv/header.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace dtq::csv {

Header::Header(std::vector<std::string> headings, records::FieldTable& table)
    : headings_(std::move(headings)) {
  for (const std::string& heading : headings_) {
    const std::string path = heading.empty() ? fmt::format("column_{}", fields_.size() + 1)
                                             : records::path_of_key(heading);
    std::optional<records::FieldId> field = table.add(path);
    for (int twin = 2; field && std::ranges::count(fields_, field) != 0; ++twin) {
      field = table.add(fmt::format("{}_{}", path, twin));
    }
    fields_.push_back(field);
    least_width_ = heading.empty() ? least_width_ : fields_.size();
  }
}

std::vector<Header::Column> Header::wanted_columns(const records::FieldTable& table) const {
  std::vector<Column> columns;
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    if (fields_[index] && table.is_wanted(*fields_[index])) {
      columns.push_back({index, *fields_[index]});
    }
  }
  return columns;
}

Header::Verdict Header::judge(const RowSplitter& row) const {
  const std::span<const std::string_view> cells = row.cells();
  const std::size_t filled = row.filled_width();
  // A header comes again where files were joined.
  if (filled == 0 || std::ranges::equal(cells, headings_)) {
    return Verdict::filler;
  }
  if (cells.size() >= least_width_ && filled <= fields_.size()) {
    return Verdict::record;
  }
  const bool is_remark = cells[0].starts_with('#') || cells[0].starts_with("```");
  return is_remark ? Verdict::filler : Verdict::misfit;
}

}  // namespace dtq::csv
