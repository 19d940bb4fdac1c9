#include "runtime/trace/live/app/argument_writer.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/trace/formats/records/value.h"

namespace dtq::live::app {
namespace {

// The shortest that reads back as the same number, so 0.1 times 10 is exactly 1.
std::string text_of_number(ValueType type, Word word) {
  switch (type) {
    case ValueType::integer:
      return fmt::format("{}", word);
    case ValueType::single:
      return fmt::format("{}", static_cast<float>(std::bit_cast<double>(word)));
    case ValueType::real:
      return fmt::format("{}", std::bit_cast<double>(word));
    default:
      return fmt::format("{}", static_cast<std::uint64_t>(word));
  }
}

}  // namespace

std::string_view Firing::text(std::size_t index) const {
  std::size_t start = 0;
  for (std::size_t i = 0; i < index; ++i) {
    start += description.arguments[i].type == ValueType::string ? word(i) : 0;
  }
  return event.text().substr(start, word(index));
}

FieldRule rule_for(const std::string& name, const ReadOptions& options) {
  FieldRule merged = {name};
  for (const FieldRule& rule : options.field_rules) {
    if (rule.field == name) {
      merged.type = rule.type ? rule.type : merged.type;
      merged.scale = rule.scale ? rule.scale : merged.scale;
    }
  }
  return merged;
}

FieldType field_type_of(ValueType type, const FieldRule& rule) {
  if (rule.type || rule.scale || type == ValueType::integer) {
    return rule.type.value_or(FieldType::int64);
  }
  if (type == ValueType::single || type == ValueType::real) {
    return FieldType::real;
  }
  return type == ValueType::natural || type == ValueType::pointer ? FieldType::uint64
                                                                  : FieldType::string;
}

void ArgumentWriter::write(const Firing& firing) {
  const Argument& argument = firing.description.arguments[index_];
  if (argument.type == ValueType::string) {
    return write_string(firing);
  }
  // argN is an integer, so with fractions it is a fault.
  const Word word = firing.word(index_);
  rows_->set(raw_, argument.has_fractions() ? std::nullopt : std::optional(word));
  const FieldType own = argument.has_fractions() ? FieldType::real : FieldType::int64;
  // A float goes by way of its text, so that 0.1f equals 0.1.
  if (column_type(field_) == own && !rule_.scale && argument.type != ValueType::single) {
    rows_->set(column_, word);
  } else if (column_) {
    write_field(firing, text_of_number(argument.type, word));
  }
}

// argN is an address at which copyinstr() finds the text.
void ArgumentWriter::write_string(const Firing& firing) {
  const bool is_null = (firing.header.null_strings >> index_ & 1) != 0;
  const bool is_cut = (firing.header.cut_strings >> index_ & 1) != 0;
  const std::string_view whole = is_null ? "<null>" : firing.text(index_);
  const std::string_view text = whole.substr(0, whole.find('\0'));
  if (is_cut || text.size() < whole.size()) {
    tell(firing, has_told_of_cut_,
         is_cut ? Notice::remark("argument-cut", "is cut to {} bytes at times", text.size())
                : Notice::remark("argument-has-nul", "is cut at a NUL at times"));
  }
  if (raw_ && !is_null) {
    const std::uint64_t address =
        stand_in_address((++strings_written_ * probe::most_arguments) + index_);
    rows_->set(raw_, static_cast<Word>(address));
    rows_->batch().add_memory(address, std::string(text) + '\0');
  } else {
    rows_->set(raw_, 0);
  }
  if (column_) {
    write_field(firing, text);
  }
}

void ArgumentWriter::write_field(const Firing& firing, std::string_view text) {
  if (field_ == FieldType::string) {
    rows_->set_string(column_, text);
  } else {
    rows_->set(column_,
               field_ == FieldType::real ? real_for(firing, text) : integer_for(firing, text));
  }
}

std::optional<Word> ArgumentWriter::real_for(const Firing& firing, std::string_view text) {
  if (rule_.scale) {
    throw Error(
        fmt::format("--scale makes `args->{}` an integer, so it cannot be a double", rule_.field));
  }
  const std::optional<double> real = records::to_real({records::Value::Kind::bare, text});
  if (!real && !has_told_of_misfit_) {
    tell(firing, has_told_of_misfit_,
         Notice::remark("field-misfit",
                        "is `{}`, which is a fault to read without `--field-type {}=string`",
                        records::excerpt(text), rule_.field));
  }
  return real ? std::optional(word_of(*real)) : std::nullopt;
}

std::optional<Word> ArgumentWriter::integer_for(const Firing& firing, std::string_view text) {
  const std::optional<records::Number> number =
      records::to_number({records::Value::Kind::bare, text}, rule_.scale.value_or(0));
  const bool is_string = firing.description.arguments[index_].type == ValueType::string;
  const bool is_meant = number && (!is_string || rule_.type || rule_.scale);
  const bool fits = is_meant && (field_ == FieldType::uint64 ? number->fits<std::uint64_t>()
                                                             : number->fits<std::int64_t>());
  if (!fits || (!number->is_exact && !rule_.scale)) {
    if (!has_told_of_misfit_) {
      tell(firing, has_told_of_misfit_,
           Notice::remark("field-misfit",
                          "is `{}`, which is a fault to read without `--field-type {}={}`",
                          records::excerpt(text), rule_.field, fits ? "double" : "string"));
    }
    return std::nullopt;
  }
  if (!number->is_exact && !has_told_of_rounding_) {
    tell(firing, has_told_of_rounding_,
         Notice::remark(
             "field-rounded",
             "is {}, which has more digits than its --scale keeps; such values are rounded",
             records::excerpt(text)));
  }
  return static_cast<Word>(number->value);
}

void ArgumentWriter::tell(const Firing& firing, bool& has_told, Notice notice) {
  if (!std::exchange(has_told, true)) {
    notice.wording.insert(0, "`args->{}` of `{}` ");
    notice.figures.insert(notice.figures.begin(),
                          {std::string(rule_.field), firing.description.probe().text()});
    rows_->source().report.add_notice(std::move(notice));
  }
}

}  // namespace dtq::live::app
