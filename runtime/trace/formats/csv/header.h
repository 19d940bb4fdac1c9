#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/csv/row_splitter.h"
#include "runtime/trace/formats/records/field_table.h"

namespace dtq::csv {

// A table's columns, and the fields that they are.
class Header {
 public:
  enum class Verdict : std::uint8_t { record, filler, misfit };

  struct Column {
    std::size_t index;
    records::FieldId field;
  };

  Header(std::vector<std::string> headings, records::FieldTable& table);

  // Up to the last column that has a heading.
  std::size_t least_width() const { return least_width_; }
  std::vector<Column> wanted_columns(const records::FieldTable& table) const;

  Verdict judge(const RowSplitter& row) const;

  template <typename Record>
  void set_fields(const RowSplitter& row, std::span<const Column> columns, Record& record) const {
    const std::span<const std::string_view> cells = row.cells();
    for (const auto& [index, field] : columns) {
      if (index < cells.size() && !(cells[index].empty() && headings_[index].empty())) {
        record.set(field, {records::Value::Kind::cell, cells[index]});
      }
    }
  }

 private:
  std::vector<std::string> headings_;
  std::vector<std::optional<records::FieldId>> fields_;
  std::size_t least_width_ = 0;
};

}  // namespace dtq::csv
