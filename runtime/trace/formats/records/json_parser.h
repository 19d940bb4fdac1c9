#pragma once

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

  // Those of the records so far, for other threads to use.
  std::shared_ptr<const JsonShapes> shapes();

  // Whether some string was not UTF-8, and so was read as Latin-1.
  bool has_met_other_encoding() const;

 private:
  class Walker;

  FieldTable* table_;
  std::unique_ptr<Walker> walker_;
  JsonShapes shapes_;
  std::shared_ptr<const JsonShapes> shared_shapes_;
};

}  // namespace dtq::records
