#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/chrome_json/event_index.h"
#include "runtime/trace/formats/chrome_json/trace_profiles.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/formats/trace_events/span_writer.h"
#include "runtime/trace/model/span_step.h"

namespace dtq::chrome {

// What the survey of a file needs of an event that fires a probe.
struct Outline {
  std::uint64_t offset;
  std::uint32_t length;
  EventIndex::Entry::Kind kind;
  SpanPhase phase;
  bool has_flow;
  std::int64_t time;
  Time duration;
  std::string_view category;
  std::string_view name;
  records::Value pid;
  records::Value tid;
};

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
  // In nanoseconds.
  std::optional<std::int64_t> time() const { return nanoseconds(time_); }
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

  // Nothing unless it fires a probe, and then `damage` is what is wrong with it, if anything. The
  // step has no track and the file's own time, and lasts until the next call.
  std::optional<trace_events::Step> step(std::string_view text, std::string_view& damage);
  Outline outline(const trace_events::Step& step, std::string_view text,
                  std::uint64_t offset) const;
  // What it is to a profile, if anything.
  std::optional<ProfilePiece::Kind> piece_kind(std::string_view text) const;

 private:
  std::optional<AttachedFlow> attached_flow() const;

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
  std::optional<AttachedFlow> flow_;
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
