#include "runtime/trace/formats/text_logs/syntax.h"

#include "runtime/base/input/scanning.h"

namespace dtq::text_logs {

std::optional<FieldId> Syntax::find_key(std::string_view key) {
  if (const auto found = keys_.find(key); found != keys_.end()) {
    return found->second;
  }
  const std::optional<FieldId> field = table_.add_member({}, key, records::path_of_key(key));
  if (field) {
    keys_.emplace(key, *field);
  }
  return field;
}

void Syntax::add_line(FieldId field, std::string_view line) {
  const records::Value value = table_[field];
  std::string& buffer = buffer_of(field);
  if (value.text.data() != buffer.data()) {
    buffer = value.text;
  }
  buffer.append(value ? "\n" : "").append(line);
  set_text(field, buffer);
}

std::string_view take_iso_time(std::string_view& text) {
  return begins_like(text, "9999-99-99T99:99:99") ? take_until(text, " ") : "";
}

}  // namespace dtq::text_logs
