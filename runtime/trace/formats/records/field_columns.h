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
    return std::ranges::any_of(
        kinds_[type.kind], [&](const Use& use) { return (use.mask & type.want->columns) != 0; });
  }

  // As in EventDecoder.
  std::uint64_t lessons() const { return lessons_; }

  // A value that its column cannot hold will be a fault to read, and a notice tells why.
  // `find_place()` says where the record is.
  template <typename FindPlace>
  [[gnu::always_inline]] void add(const FieldTable& table, const RecordType& type,
                                  FindPlace find_place, EventBlock& events) {
    const ColumnMask wanted = type.want->columns;
    for (const Use& use : kinds_[type.kind]) {
      if ((use.mask & wanted) != 0 && !add_usual(use, table, events)) [[unlikely]] {
        add_other(bindings_[use.binding], table, find_place(), events);
      }
    }
  }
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

  // What most values of a binding need of it.
  struct Use {
    // How a short value is read, if it is neither empty nor spelt in an unusual way.
    enum class Form : std::uint8_t { text, integer, real, other };

    ColumnMask mask;
    Column column;
    FieldId field;
    std::uint32_t binding;
    Form form;
  };

  [[gnu::always_inline]] static bool add_usual(const Use& use, const FieldTable& table,
                                               EventBlock& events) {
    const std::string_view text = table[use.field].text;
    if (text.empty() || text.size() > ShortText::capacity) {
      const bool is_text = use.form == Use::Form::text && !text.empty();
      if (is_text) {
        events.add_field(use.column, text);
      }
      return is_text;
    }
    const ShortText value = table.shortened(text);
    if (use.form == Use::Form::text) {
      events.add_field(use.column, value);
      return true;
    }
    std::optional<Word> number;
    if (use.form == Use::Form::integer) {
      number = value.integer();
    } else if (const auto real = use.form == Use::Form::real ? value.real() : std::nullopt) {
      number = word_of(*real);
    }
    if (number) {
      events.add_field(use.column, number);
    }
    return number.has_value();
  }

  // Nothing if the script does not read the field.
  std::optional<Use> bind(const CapturePlan& plan, const Field& field, Schema::Reading reading);
  Use::Form form_of(const Binding& binding) const;
  void add_other(Binding& binding, const FieldTable& table, const Place& place, EventBlock& events);
  std::optional<Number> number_for(const Binding& binding, const Value& value) const;
  bool is_blank(const Binding& binding, const Value& value) const;
  // False if the value does not fit.
  bool add_value(Binding& binding, const Value& value, const Place& place, EventBlock& events);
  void add_misfit(Binding& binding, const Value& value, const Place& place, EventBlock& events);
  void add_fraction(Binding& binding, const Value& value, const Place& place, EventBlock& events);
  void tell_of_misfit(const Binding& binding, const Value& value, const Place& place);

  TraceReport* report_;
  std::string input_name_;
  char decimal_mark_;
  std::vector<Binding> bindings_;
  // For each kind of event, those of its fields.
  std::vector<std::vector<Use>> kinds_;
  std::uint64_t lessons_ = 0;
  bool can_start_over_ = false;
};

// Throws LateFraction.
[[noreturn]] void start_over(std::string_view input_name, const Place& place, std::string_view path,
                             const Value& fraction);

}  // namespace dtq::records
