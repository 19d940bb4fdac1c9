#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/trace/formats/records/field_table.h"

namespace dtq::records {

// The wanted values of a run of lines, on their way from the thread that found them to the table.
class RecordBlock {
 public:
  // `version` is the table's, at the time that it said which fields are wanted.
  void clear(std::uint64_t version) {
    version_ = version;
    cells_.clear();
    lines_.clear();
  }

  // In place: to copy a cell whose members have just been stored, the processor waits for them.
  void set(FieldId field, const Value& value) {
    cells_.emplace_back() = {value.text.data(), static_cast<std::uint32_t>(value.text.size()),
                             field, value.kind};
  }
  // Unless the line `is_record`, it is left to the reader.
  void end_line(bool is_record) {
    lines_.push_back({static_cast<std::uint32_t>(cells_.size()), is_record});
  }

  // Makes a line the table's record. False if the reader must read it for itself.
  bool load(std::size_t line, FieldTable& table) const {
    if (!lines_[line].is_record || table.version() != version_) {
      return false;
    }
    table.begin_record();
    const Cell* end = cells_.data() + lines_[line].end;
    for (const Cell* cell = cells_.data() + (line == 0 ? 0 : lines_[line - 1].end); cell != end;
         ++cell) {
      table.set(cell->field, {cell->kind, {cell->text, cell->size}});
    }
    return true;
  }

 private:
  struct Cell {
    const char* text;
    std::uint32_t size;
    FieldId field : 24;
    Value::Kind kind;
  };

  struct LineCells {
    std::uint32_t end;
    bool is_record;
  };

  std::uint64_t version_ = 0;
  std::vector<Cell> cells_;
  std::vector<LineCells> lines_;
};

}  // namespace dtq::records
