#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/records/field_table.h"

namespace dtq::chrome {

// What an event's `ph` stands for.
enum class Phase : std::uint8_t {
  complete,     // X
  begin,        // B
  end,          // E
  async_begin,  // b, S
  async_end,    // e, F
  instant,      // i, I, the mark R, and the asynchronous n, T and p
  counter,      // C
  metadata,     // M
  other,        // flows, objects, samples, memory dumps and so on
};

// The members of the event that is a table's record.
class TraceEvent {
 public:
  // Where the event's own arguments are in the table.
  static constexpr std::string_view arguments = "args.";

  explicit TraceEvent(records::FieldTable& table);

  std::vector<records::FieldId> fields() const;

  // `{}`, with which some programs end the array in order to need no care with commas.
  bool is_empty() const { return table_->present().empty(); }
  std::optional<Phase> phase() const;
  std::string_view category() const { return (*table_)[category_].text; }
  std::string_view name() const { return (*table_)[name_].text; }
  records::Value pid() const { return (*table_)[pid_]; }
  records::Value tid() const { return (*table_)[tid_]; }
  // These are in nanoseconds. A slice that had not finished has no duration, or a negative one.
  std::optional<std::int64_t> time() const { return nanoseconds(time_); }
  std::optional<std::int64_t> duration() const { return nanoseconds(duration_); }
  bool has_duration() const { return bool((*table_)[duration_]); }
  std::string_view id() const;
  // The same for the events of one tree of asynchronous spans.
  std::string async_tree() const;
  // What a metadata event calls its process or thread.
  std::string_view given_name() const { return (*table_)[given_name_].text; }

 private:
  std::optional<std::int64_t> nanoseconds(records::FieldId field) const;

  const records::FieldTable* table_;
  records::FieldId phase_;
  records::FieldId category_;
  records::FieldId name_;
  records::FieldId pid_;
  records::FieldId tid_;
  records::FieldId time_;
  records::FieldId duration_;
  records::FieldId id_;
  records::FieldId local_id_;
  records::FieldId global_id_;
  records::FieldId scope_;
  records::FieldId given_name_;
};

}  // namespace dtq::chrome
