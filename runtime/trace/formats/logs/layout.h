#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/logs/log_clock.h"
#include "runtime/trace/formats/logs/log_reader.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/read_options.h"

namespace dtq::logs {

// One of the usual names of a column.
struct UsualName {
  Role role;
  // Of two columns for one role, the lower goes first.
  std::size_t rank;
};

// Letter case and punctuation do not count.
std::optional<UsualName> usual_name(std::string_view path);

// Which of a log's columns has which role, and how its times are spelt.
class Layout {
 public:
  // Reads the first records. Throws Error if a column that the options name is not in the log.
  Layout(Input& input, RecordReader& reader, records::FieldTable& table,
         const ReadOptions& options);

  // For a copy, which goes with a copy of the table.
  void read_from(records::FieldTable& table) { table_ = &table; }

  bool has(Role role) const { return columns_[static_cast<std::size_t>(role)].has_value(); }
  // In the table's record.
  records::Value operator[](Role role) const {
    return value_of(columns_[static_cast<std::size_t>(role)]);
  }
  records::Value date() const { return value_of(date_); }
  std::vector<records::FieldId> fields(bool needs_cpu) const;
  const LogClock& clock() const { return clock_; }

  // Gives the roles that are still open to fields which are new in the table. False if it has none.
  bool adopt_new_fields() { return table_->size() != known_fields_ && adopt_slowly(); }

 private:
  using Samples = std::vector<std::vector<LogClock::Sample>>;

  records::Value value_of(std::optional<records::FieldId> field) const {
    return field ? (*table_)[*field] : records::Value();
  }

  void take_sample(Samples& samples);
  void choose_date_column();
  void find_named_column(Role role, RecordReader& reader, const Input& input, Samples& samples);
  void choose_usual_column(Role role, const Samples& samples);
  void set_clock(const Samples& samples, const ReadOptions& options);
  bool adopt_slowly();

  records::FieldTable* table_;
  std::array<std::optional<std::string>, role_count> given_;
  std::array<std::optional<records::FieldId>, role_count> columns_;
  // The date that goes with a time of day.
  std::optional<records::FieldId> date_;
  LogClock clock_;
  records::FieldId known_fields_ = 0;
};

}  // namespace dtq::logs
