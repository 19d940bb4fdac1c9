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
  constexpr std::string_view least = "0000-00-00T00:00:00";
  constexpr std::string_view most = "9999-99-99T99:99:99";
  const auto has_stray = [&](std::size_t at) {
    const ByteVector bytes = load_vector(&text[at]);
    return match_bits((bytes < load_vector(&least[at])) | (bytes > load_vector(&most[at]))) != 0;
  };
  if (text.size() < least.size() || has_stray(0) || has_stray(least.size() - sizeof(ByteVector))) {
    return "";
  }
  const std::string_view time(text.begin(),
                              find_byte(text.begin() + least.size(), text.end(),
                                        [](ByteVector bytes) { return bytes == ' '; }));
  text.remove_prefix(std::min(time.size() + 1, text.size()));
  return time;
}

}  // namespace dtq::text_logs
