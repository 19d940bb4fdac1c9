#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/trace/formats/records/json_stream.h"

namespace dtq::chrome {

// Whether the text begins an array of trace events, or an object that holds one.
bool is_trace_file(std::string_view head, bool is_whole);

// Goes through the events of a file in the Trace Event Format, from its start.
class TraceFile {
 public:
  TraceFile(Input& input, records::FieldTable& table, TraceReport& report);

  // Goes to where the next event should begin. False at the end.
  bool find_event();
  // Makes that event the table's record, unless it is damaged.
  bool read_event() { return stream_.read_object(); }
  const records::Place& place() const { return stream_.place(); }
  std::string_view text() const { return stream_.text(); }

  // The time since 1970 at which `ts` is 0, if a member that has been passed says so.
  std::optional<std::int64_t> calendar_origin() const { return calendar_origin_; }
  bool has_event_list() const { return has_event_list_; }

 private:
  enum class State : std::uint8_t { outside, members, events };

  void begin_document(char first);
  void read_member();
  void note_member(std::string_view key, std::string_view value);
  void end();

  Input* input_;
  TraceReport* report_;
  records::JsonStream stream_;
  State state_ = State::outside;
  bool is_in_object_ = false;
  bool has_event_list_ = false;
  std::optional<std::int64_t> calendar_origin_;
};

}  // namespace dtq::chrome
