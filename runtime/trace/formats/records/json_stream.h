// Cuts JSON into its objects. simdjson takes only whole documents of under 4 GiB, while a trace can
// be larger, come through a pipe, and lack its end.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/records/json_parser.h"
#include "runtime/trace/formats/records/place.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::records {

// The length of the string, object or array that begins the text, if all of it is there.
std::optional<std::size_t> json_length(std::string_view text);

// Tells what is to be told once a parser has come to the end of an input.
void report_end(const Input& input, const JsonParser& parser, TraceReport& report);

class JsonStream {
 public:
  static constexpr std::size_t max_object_size = std::size_t{16} << 20;
  static constexpr int max_nesting = 128;

  JsonStream(Input& input, FieldTable& table, TraceReport& report);

  // Passes over white space and commas, and gives the next character; nothing at the end.
  std::optional<char> peek();
  // Whether peek() would wait for a pipe's writer.
  bool would_block();
  void advance() { input_->consume(1); }

  // Makes the object that comes next the table's record. Anything else is reported, and passed
  // over up to where an object may begin.
  bool read_object();
  // Passes over a value of any size, and gives its first bytes as they are written. Nothing if the
  // value is broken.
  std::optional<std::string> skip_value();

  // Of the last object.
  const Place& place() const { return place_; }
  bool was_cut_off() const { return was_cut_off_; }
  void report_end() { records::report_end(*input_, parser_, *report_); }

 private:
  void skip_separators();
  void skip_damage(std::string_view cause);
  void skip_cut_off_object();

  Input* input_;
  TraceReport* report_;
  JsonParser parser_;
  Place place_ = {"byte"};
  bool was_cut_off_ = false;
};

}  // namespace dtq::records
