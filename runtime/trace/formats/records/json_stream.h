// Cuts JSON into its objects. simdjson takes only whole documents of under 4 GiB, while a trace can
// be larger, come through a pipe, and lack its end.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/input/input.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/json_parser.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::records {

// The length of the string, object or array that begins the text, if all of it is there.
std::optional<std::size_t> json_length(std::string_view text);

// Tells what is to be told once an input has been read into a table.
void report_end(const Input& input, const FieldTable& table, TraceReport& report);

// Finds the end of a value that comes in pieces.
class ValueScanner {
 public:
  enum class State : std::uint8_t { unfinished, finished, broken, too_deep };
  static constexpr int max_nesting = 128;

  // Returns how much of the text belongs to the value.
  std::size_t scan(std::string_view text);
  State state() const { return state_; }

 private:
  void take(char c);

  State state_ = State::unfinished;
  std::bitset<max_nesting> is_array_;
  std::size_t depth_ = 0;
  bool is_in_string_ = false;
  bool is_escaped_ = false;
};

class JsonStream {
 public:
  static constexpr std::size_t max_object_size = std::size_t{16} << 20;

  JsonStream(Input& input, FieldTable& table, TraceReport& report);

  // Passes over white space and commas, and gives the next character; nothing at the end.
  std::optional<char> peek();
  // Whether peek(), or read_object() after it, would wait for a pipe's writer. It says so once
  // before each wait, as Input::await_more() does.
  bool is_pending();
  void advance() { input_->consume(1); }

  // Makes the object that comes next the table's record. Anything else is reported, and passed
  // over up to where an object may begin.
  bool read_object();
  // Passes over a value of any size, and gives its first bytes as they are written. Nothing if the
  // value is broken.
  std::optional<std::string> skip_value();

  // Of the last object.
  const Place& place() const { return place_; }
  // It lasts as long as the table's values.
  std::string_view text() const { return text_; }
  bool was_cut_off() const { return was_cut_off_; }
  void report_end() { records::report_end(*input_, *table_, *report_); }

 private:
  void skip_separators();
  bool scan_object();
  void skip_damage(std::string_view cause);
  void skip_cut_off_object();

  Input* input_;
  TraceReport* report_;
  const FieldTable* table_;
  JsonParser parser_;
  // How far the object that begins the window has been looked at.
  ValueScanner scanner_;
  std::size_t scanned_ = 0;
  Place place_ = {"byte"};
  std::string_view text_;
  bool was_cut_off_ = false;
};

}  // namespace dtq::records
