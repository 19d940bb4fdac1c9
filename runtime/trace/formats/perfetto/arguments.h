#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/perfetto/sequence.h"
#include "runtime/trace/formats/records/field_table.h"

namespace dtq::perfetto {

// Makes the arguments of a track event the record of a table, as if they had come as JSON.
class Arguments {
 public:
  explicit Arguments(records::FieldTable& table) : table_(&table), root_(*table.add("args")) {}

  // Those of a TrackEvent. They last until the next call, and as long as the event's bytes.
  void read(std::string_view event, const SequenceState& state);
  // Adds a counter's reading to them.
  void add_value(std::string number);

 private:
  // Nothing for a field that is past a limit, or that the script does not read.
  using Target = std::optional<records::FieldId>;

  Target wanted(Target field) const;
  Target member(Target parent, std::string_view key);
  Target element(Target parent, std::size_t index);
  void set_text(Target field, std::string_view text);
  void set_number(Target field, std::string number);
  bool has_room(std::size_t depth);
  void add_named(Target parent, std::string_view annotation, std::size_t depth);
  void add_annotation(Target field, std::string_view annotation, std::size_t depth);
  void add_nested_value(Target field, std::string_view value, std::size_t depth);
  void add_location(Target field, std::string_view location);

  records::FieldTable* table_;
  records::FieldId root_;
  const SequenceState* state_ = nullptr;
  // By the bytes of the parent's id, and then the key.
  boost::unordered_flat_map<std::string, records::FieldId, TextHash> members_;
  std::string key_;
  std::deque<std::string> numbers_;
};

}  // namespace dtq::perfetto
