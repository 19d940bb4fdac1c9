#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/base/input/byte_buffer.h"
#include "runtime/trace/formats/records/schema.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::records {

// Carries the fields that a script reads from a record to a row. In between they are packed into
// bytes, so that they can be sorted.
class FieldColumns {
 public:
  // Which of the fields are read at some probe.
  using Selection = std::vector<std::uint32_t>;

  // Throws Error if a field's default is not of its type.
  FieldColumns(const Schema& schema, ProbeFilter& filter, TraceReport& report,
               std::string input_name);

  std::vector<FieldId> fields() const;
  const Selection& select(ProbeId probe, Schema::Kind kind) {
    const bool is_known = probe < selection_of_.size() && selection_of_[probe] != nullptr;
    return is_known ? *selection_of_[probe] : select_slowly(probe, kind);
  }

  // A value that its column cannot hold will be a fault to read, and a notice tells why.
  void pack(const FieldTable& table, const Selection& selection, const Place& place,
            ByteBuffer& out);
  // Sets the last row.
  void unpack(std::string_view bytes, Batch& batch) const;

  // For a record that adds to an earlier one, whose probe is known only once they are in order.
  void pack_supplement(const FieldTable& table, const Place& place, ByteBuffer& out);
  void unpack_supplement(std::string_view bytes, const Selection& selection, Batch& batch) const;

 private:
  struct Binding {
    Column column;
    Field field;
    Schema::Reading reading;
    bool has_told_of_misfit = false;
    bool has_told_of_rounding = false;
  };

  void bind(const Field& field);
  const Selection& select_slowly(ProbeId probe, Schema::Kind kind);
  std::optional<Number> number_for(const Binding& binding, const Value& value) const;
  bool is_blank(const Binding& binding, const Value& value) const;
  // False if the value does not fit.
  bool pack_value(std::uint32_t index, const Value& value, const Place& place, ByteBuffer& out);
  void tell_of_misfit(const Binding& binding, const Value& value, const Place& place);
  void unpack_value(std::string_view& bytes, const Selection* selection, Batch& batch) const;

  const Schema* schema_;
  ProbeFilter* filter_;
  TraceReport* report_;
  std::string input_name_;
  std::vector<Binding> bindings_;
  // By name, and whether it is a string.
  std::map<std::pair<std::string, bool>, std::uint32_t> indices_;
  std::map<std::pair<Schema::Kind, ColumnMask>, Selection> selections_;
  std::vector<const Selection*> selection_of_;
};

}  // namespace dtq::records
