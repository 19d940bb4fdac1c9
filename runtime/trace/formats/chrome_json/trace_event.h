#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/formats/trace_events/span_writer.h"
#include "runtime/trace/model/span_step.h"

namespace dtq::chrome {

// The members of the event that is a table's record.
class TraceEvent {
 public:
  explicit TraceEvent(records::FieldTable& table) : table_(table) {}

  std::vector<records::FieldId> fields() const {
    return {phase_,    category_,  name_,  pid_,     tid_,     time_,    duration_, id_,
            local_id_, global_id_, scope_, binding_, bind_id_, flow_in_, flow_out_};
  }

  // The letter of `ph`, or 0.
  char letter() const { return table_[phase_].text.size() == 1 ? table_[phase_].text[0] : '\0'; }

  std::string_view category() const { return table_[category_].text; }
  std::string_view name() const { return table_[name_].text; }
  records::Value pid() const { return table_[pid_]; }
  records::Value tid() const { return table_[tid_]; }
  // These are in nanoseconds. A slice that had not finished has no duration, or a negative one.
  std::optional<std::int64_t> time() const { return nanoseconds(time_); }
  std::optional<std::int64_t> duration() const { return nanoseconds(duration_); }
  bool has_duration() const { return bool(table_[duration_]); }
  // What a metadata event calls its process or thread.
  std::string_view given_name() const { return table_[given_name_].text; }

  std::string_view id() const {
    for (const records::FieldId field : {id_, local_id_, global_id_}) {
      if (table_[field]) {
        return table_[field].text;
      }
    }
    return {};
  }

  // Sets the text to what the events of one tree of asynchronous spans share, or those of a flow.
  void name_tree(std::string& text) const {
    const std::string_view process = table_[local_id_] ? pid().text : "";
    text.clear();
    for (const std::string_view part : {category(), table_[scope_].text, process, id()}) {
      text.append(part).push_back('\n');
    }
  }

  // Whether a flow's end is bound to the next slice, as it is unless it says otherwise.
  bool binds_next() const { return letter() == 'f' && table_[binding_].text != "e"; }

  std::optional<AttachedFlow> attached_flow() const {
    const std::string_view id = table_[bind_id_].text;
    const std::optional<SpanPhase> phase =
        id.empty() ? std::nullopt
                   : trace_events::phase_of_directions(table_[flow_in_].text == "true",
                                                       table_[flow_out_].text == "true");
    return phase ? std::optional(AttachedFlow{*phase, TextHash()(id), id}) : std::nullopt;
  }

 private:
  // The file counts microseconds. The limit leaves room to add two times and shift them.
  [[gnu::always_inline]] std::optional<std::int64_t> nanoseconds(records::FieldId field) const {
    constexpr Wide limit = Wide{1} << 62;
    const std::optional<records::Number> number = to_number(table_[field], 3);
    if (!number || number->value >= limit || number->value <= -limit) {
      return std::nullopt;
    }
    return static_cast<std::int64_t>(number->value);
  }

  records::FieldTable& table_;
  records::FieldId phase_ = *table_.add("ph");
  records::FieldId category_ = *table_.add("cat");
  records::FieldId name_ = *table_.add("name");
  records::FieldId pid_ = *table_.add("pid");
  records::FieldId tid_ = *table_.add("tid");
  records::FieldId time_ = *table_.add("ts");
  records::FieldId duration_ = *table_.add("dur");
  records::FieldId id_ = *table_.add("id");
  records::FieldId local_id_ = *table_.add("id2.local");
  records::FieldId global_id_ = *table_.add("id2.global");
  records::FieldId scope_ = *table_.add("scope");
  records::FieldId binding_ = *table_.add("bp");
  records::FieldId bind_id_ = *table_.add("bind_id");
  records::FieldId flow_in_ = *table_.add("flow_in");
  records::FieldId flow_out_ = *table_.add("flow_out");
  records::FieldId given_name_ = *table_.add("args.name");
};

}  // namespace dtq::chrome
