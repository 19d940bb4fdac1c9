#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/base/input/short_text.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::records {

using FieldId = std::uint32_t;

// Where a record begins, for messages.
struct Place {
  const char* unit = "line";
  std::uint64_t number = 0;

  std::string text() const { return unit + (' ' + std::to_string(number)); }
};

// A key or a heading as D can spell it: "avg ms" is avg_ms and "@timestamp" is timestamp. Dots
// between words stay, so a flattened "http.status" reads like a nested one.
std::string path_of_key(std::string_view key);

// The path for a field that a flag names as the file does, or as a script would.
std::string path_of_name(std::string_view name);

// What is left of a path to compare when letter case and underscores do not count.
std::string loosened(std::string_view path);

// Whether `path` is `start`, or something within it.
bool is_within(std::string_view path, std::string_view start);

// The fields met so far in a trace, by paths such as "user.roles[0]", and their values in the
// record at hand. An object or an array has an entry too, but never a value.
class FieldTable {
 public:
  // Keys can be data, so their number has no natural end.
  static constexpr std::size_t max_fields = 4096;
  static constexpr std::size_t max_elements = 64;
  static constexpr std::size_t max_depth = 32;

  // Past the limit, or if `is_excess`, only a field on the way to the sought one is added.
  std::optional<FieldId> add(const std::string& path, bool is_excess = false);
  // The field for a key, as it is written, of an object or of the record itself. Keys that would
  // have one `name`, as "a b" and "a-b" do, are numbered in the order in which they were met.
  std::optional<FieldId> add_member(std::optional<FieldId> parent, std::string_view key,
                                    const std::string& name);
  // The field spelt just so, or else one that differs only in letter case and underscores.
  std::optional<FieldId> find(const std::string& path) const;
  void seek(std::string_view path);
  // Whether the field is at or within the sought one.
  bool is_sought(FieldId field) const { return is_within(loosened(path(field)), sought_); }
  void note_omission() { has_omissions_ = true; }
  bool has_omissions() const { return has_omissions_; }
  // For a run that is to show every field. Empty if none was left out.
  void report(std::string_view input_name, TraceReport& report) const;

  // Some string was not UTF-8, and so was read as Latin-1.
  void note_other_encoding() { has_other_encoding_ = true; }
  bool has_other_encoding() const { return has_other_encoding_; }
  // As in EventDecoder.
  std::uint64_t lessons() const { return size() + members_.size() + (has_other_encoding_ ? 1 : 0); }

  FieldId size() const { return static_cast<FieldId>(present_.size()); }
  const std::string& path(FieldId field) const { return entries_[field].path; }
  bool has_members(FieldId field) const { return entries_[field].has_members; }

  // A reader need not set a field that is not wanted. A new field is wanted.
  void want_only(std::span<const FieldId> fields);
  // For a field that the reader itself needs.
  void always_want(FieldId field);
  bool is_wanted(FieldId field) const { return slots_[field].is_wanted; }
  // Whether this field or a later one may be.
  bool wants_from(FieldId field) const { return field < wanted_end_; }
  // Changes whenever a record that has been read might now be read otherwise.
  std::uint64_t version() const { return version_; }

  // Values last until the reader is next called. Those that lie within `padded`, after which
  // Input::padding bytes must be readable, are quicker to read.
  void begin_record(std::string_view padded = {}) {
    set_padded(padded);
    for (const FieldId field : present()) {
      slots_[field].kind = Value::Kind::none;
      slots_[field].text = {};
    }
    present_count_ = 0;
  }
  void set(FieldId field, const Value& value) {
    Slot& slot = slots_[field];
    if (slot.kind == Value::Kind::none) {
      present_[present_count_++] = field;
    }
    slot.text = value.text;
    slot.kind = value.kind;
  }
  // These two make a record of the last one, for a reader whose records all have the same fields.
  void set_padded(std::string_view padded) { padded_ = padded; }
  void replace(FieldId field, std::string_view text) { slots_[field].text = text; }

  Value operator[](FieldId field) const { return {slots_[field].kind, slots_[field].text}; }
  // For some of the record's text, which must fit.
  [[gnu::always_inline]] ShortText shortened(std::string_view text) const {
    const std::uintptr_t place = reinterpret_cast<std::uintptr_t>(text.data()) -
                                 reinterpret_cast<std::uintptr_t>(padded_.data());
    return place < padded_.size() ? ShortText::of_padded(text) : ShortText::of(text);
  }
  std::span<const FieldId> present() const { return {present_.data(), present_count_}; }

 private:
  struct Entry {
    std::string path;
    std::optional<FieldId> parent;
    bool has_members = false;
    bool is_always_wanted = false;
  };

  // A Value is taken apart, since a copy of its padding would stall the processor.
  struct Slot {
    std::string_view text;
    Value::Kind kind = Value::Kind::none;
    bool is_wanted = true;
  };

  FieldId insert(const std::string& path);

  std::vector<Entry> entries_;
  std::vector<Slot> slots_;
  std::unordered_map<std::string, FieldId> ids_;
  // Both by parent.
  std::map<std::pair<std::optional<FieldId>, std::string>, FieldId> members_;
  std::set<std::pair<std::optional<FieldId>, FieldId>> member_fields_;
  // Has room for every field.
  std::vector<FieldId> present_;
  std::size_t present_count_ = 0;
  std::string_view padded_;
  FieldId wanted_end_ = ~FieldId{0};
  std::string sought_;
  bool has_omissions_ = false;
  bool has_other_encoding_ = false;
  std::uint64_t version_ = 0;
};

}  // namespace dtq::records
