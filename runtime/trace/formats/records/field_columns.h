#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/schema.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::records {

// Adds the fields that a script reads to the event that a record has made.
class FieldColumns {
 public:
  // Throws Error if a field's default is not of its type.
  FieldColumns(const Schema& schema, const CapturePlan& plan, TraceReport& report,
               std::string input_name);

  void report_to(TraceReport& report) { report_ = &report; }
  // From here on, add() throws LateFraction for a fraction in a field that was taken for an
  // integer.
  void allow_starting_over() { can_start_over_ = true; }
  std::vector<FieldId> fields() const;
  // Whether add() would look at a record of that type.
  bool reads(const RecordType& type) const {
    return std::ranges::any_of(kinds_[type.kind], [&](std::size_t index) {
      return (bindings_[index].column.mask() & type.want->columns) != 0;
    });
  }

  // As in EventDecoder.
  std::uint64_t lessons() const { return lessons_; }

  // A value that its column cannot hold will be a fault to read, and a notice tells why.
  void add(const FieldTable& table, const RecordType& type, const Place& place, EventBlock& events);
  // For a record that adds to an earlier one, whose type is known only once they are in order.
  void add_supplement(const FieldTable& table, const Place& place, EventBlock& events);

 private:
  struct Binding {
    Column column;
    Field field;
    Schema::Reading reading;
    // For an integer's fractions, if each clause that reads it would take a double in its place.
    Column real_column = {};
    bool has_told_of_misfit = false;
    bool has_told_of_fraction = false;
    bool has_told_of_rounding = false;
  };

  // Nothing if the script does not read the field.
  std::optional<std::size_t> bind(const CapturePlan& plan, const Field& field,
                                  Schema::Reading reading);
  std::optional<Number> number_for(const Binding& binding, const Value& value) const;
  bool is_blank(const Binding& binding, const Value& value) const;
  static bool add_digits(const Binding& binding, std::string_view text, EventBlock& events);
  // False if the value does not fit.
  bool add_value(Binding& binding, const Value& value, const Place& place, EventBlock& events);
  void add_misfit(Binding& binding, const Value& value, const Place& place, EventBlock& events);
  void add_fraction(Binding& binding, const Value& value, const Place& place, EventBlock& events);
  void tell_of_misfit(const Binding& binding, const Value& value, const Place& place);

  TraceReport* report_;
  std::string input_name_;
  char decimal_mark_;
  std::vector<Binding> bindings_;
  // For each kind of event, the bindings of its fields.
  std::vector<std::vector<std::size_t>> kinds_;
  std::uint64_t lessons_ = 0;
  bool can_start_over_ = false;
};

// Throws LateFraction.
[[noreturn]] void start_over(std::string_view input_name, const Place& place, std::string_view path,
                             const Value& fraction);

}  // namespace dtq::records
