// Turns the arguments of a site into the columns of a row.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/inprocess/probe/area.h"
#include "runtime/trace/live/app/site_list.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq::live::app {

// An app_probe_hit, taken apart.
struct Firing {
  const Description& description;
  const Event& event;
  HitHeader header;

  // Of an argument that is no string. A float or a double has the bits of a double.
  Word word(std::size_t index) const { return event.word(1 + index); }
  std::string_view text(std::size_t index) const;
};

// What --scale and --field-type say about an argument.
FieldRule rule_for(const std::string& name, const ReadOptions& options);

// How a script sees the argument.
FieldType field_type_of(ValueType type, const FieldRule& rule);

// Sets argN and args->NAME for one argument of one site.
class ArgumentWriter {
 public:
  // `column` is that of `field`, or none if the script does not read that at this probe.
  ArgumentWriter(std::size_t index, Column raw, Column column, FieldType field, FieldRule rule,
                 RowWriter& rows)
      : index_(index),
        raw_(raw),
        column_(column),
        field_(field),
        rule_(std::move(rule)),
        rows_(&rows) {}

  void write(const Firing& firing);

 private:
  void write_string(const Firing& firing);
  void write_field(const Firing& firing, std::string_view text);
  std::optional<Word> real_for(const Firing& firing, std::string_view text);
  std::optional<Word> integer_for(const Firing& firing, std::string_view text);
  void tell(const Firing& firing, bool& has_told, Notice notice);

  std::size_t index_;
  Column raw_;
  Column column_;
  FieldType field_;
  FieldRule rule_;
  RowWriter* rows_;
  std::uint64_t strings_written_ = 0;
  bool has_told_of_cut_ = false;
  bool has_told_of_rounding_ = false;
  bool has_told_of_misfit_ = false;
};

}  // namespace dtq::live::app
