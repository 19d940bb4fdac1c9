#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/json_shapes.h"

namespace dtq::records {

// Makes a JSON object the record of a FieldTable, looking only into the wanted fields.
class JsonParser {
 public:
  explicit JsonParser(FieldTable& table);
  ~JsonParser();

  // False if the text is not one object. Input::padding bytes after it must be readable.
  bool parse(std::string_view text);

  // The same for an object that only begins the text, if it is shaped like an earlier one. Gives
  // its length, or 0.
  std::size_t match(std::string_view text);

 private:
  class Walker;

  FieldTable* table_;
  std::unique_ptr<Walker> walker_;
  JsonShapes shapes_;
};

}  // namespace dtq::records
