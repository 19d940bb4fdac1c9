// A kind of text log is a Syntax, which knows one line at a time. text_records.cpp does the rest.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/recent_names.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::text_logs {

using records::FieldId;

// All three outlast the Syntax.
struct Setting {
  records::FieldTable& table;
  const ReadOptions& options;
  TraceReport& report;
};

class Syntax {
 public:
  enum class Outcome : std::uint8_t {
    // The line begins a record, which is now the table's.
    record,
    // It is a piece of a record that a later line will end.
    piece,
    // The program that writes the log has put it there about the log itself.
    remark,
    mismatch,
  };

  explicit Syntax(const Setting& setting) : table_(setting.table) {}
  virtual ~Syntax() = default;

  // The line lasts as long as its record, and Input::padding bytes after it can be read.
  virtual Outcome read(std::string_view line) = 0;

  // Whether the record that was just read speaks for this kind of log rather than for other text.
  virtual bool is_typical() const { return true; }

  // For kinds whose records go on until the next begins.
  virtual bool has_continuations() const { return false; }
  // Whether a line that is not blank belongs to the record before it. It runs on any thread.
  virtual bool continues(std::string_view /*line*/) const { return false; }
  // Adds such a line, which does not last.
  virtual void add(std::string_view /*line*/) {}

  virtual bool holds_pieces() const { return false; }
  // At the end of the log, makes a record of some of those.
  virtual void give_up_pieces() {}

 protected:
  FieldId field(const std::string& name) { return table_.add(name).value(); }
  // For a key in the line. Nothing if the table has no room for it.
  [[gnu::always_inline]] std::optional<FieldId> field_of_key(std::string_view key) {
    const auto find = [&] { return find_key(key); };
    const std::optional<FieldId> field = key.size() > ShortText::capacity
                                             ? find()
                                             : recent_keys_.look_up(table_.shortened(key), find);
    // The table makes room for a field that a script is found to read.
    return field ? field : find();
  }

  void set_text(FieldId field, std::string_view text) {
    table_.set(field, {records::Value::Kind::quoted, text});
  }
  // For what may be a number.
  void set_cell(FieldId field, std::string_view text) {
    table_.set(field, {records::Value::Kind::cell, text});
  }
  // Adds a line to the field's text, or gives it its first.
  void add_line(FieldId field, std::string_view line);
  // For a value that is not in the line as it stands.
  std::string& buffer_of(FieldId field) { return buffers_[field]; }

  records::FieldTable& table_;

 private:
  std::optional<FieldId> find_key(std::string_view key);

  boost::unordered_flat_map<std::string, FieldId, TextHash, std::equal_to<>> keys_;
  RecentNames<std::optional<FieldId>> recent_keys_;
  std::map<FieldId, std::string> buffers_;
};

// In the model, `9` stands for a digit, `_` for a digit or a space, and `A` for a letter.
[[gnu::always_inline]] inline bool begins_like(std::string_view text, std::string_view model) {
  if (text.size() < model.size()) {
    return false;
  }
  bool is_like = true;
  for (std::size_t i = 0; i < model.size(); ++i) {
    const char c = text[i];
    switch (model[i]) {
      case '9':
        is_like &= is_digit(c);
        break;
      case '_':
        is_like &= is_digit(c) || c == ' ';
        break;
      case 'A':
        is_like &= is_letter(c);
        break;
      default:
        is_like &= c == model[i];
    }
  }
  return is_like;
}
// Takes a time such as 2024-03-02T10:00:00.25+01:00, and the space after it.
std::string_view take_iso_time(std::string_view& text);
// Takes what is in double quotes, as it is written. A backslash hides a quote. Input::padding bytes
// after the text must be readable. Nothing if no quote begins the text, or none ends it.
[[gnu::always_inline]] inline std::optional<std::string_view> take_quoted(std::string_view& text) {
  if (!text.starts_with('"')) {
    return std::nullopt;
  }
  const auto is_special = [](ByteVector bytes) { return bytes == '"' || bytes == '\\'; };
  const char* at = find_byte(text.begin() + 1, text.end(), is_special);
  while (text.end() - at > 1 && *at == '\\') {
    at = find_byte(at + 2, text.end(), is_special);
  }
  if (at == text.end() || *at != '"') {
    return std::nullopt;
  }
  const std::string_view inside(text.begin() + 1, at);
  text.remove_prefix(inside.size() + 2);
  return inside;
}

}  // namespace dtq::text_logs
