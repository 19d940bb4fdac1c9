// Text of no known kind: as plain lines, or through a pattern of the user's.
#include <utility>
#include <vector>

#include "runtime/base/input/scanning.h"
#include "runtime/base/regular_expression.h"
#include "runtime/trace/formats/text_logs/text_formats.h"
#include "runtime/trace/formats/text_logs/text_records.h"

namespace dtq::text_logs {
namespace {

class Lines final : public Syntax {
 public:
  using Syntax::Syntax;

  Outcome read(std::string_view line) override {
    set_text(text_, line);
    return Outcome::record;
  }

 private:
  FieldId text_ = field("text");
};

class PatternLog final : public Syntax {
 public:
  explicit PatternLog(const Setting& setting) : Syntax(setting), pattern_(setting.options.pattern) {
    for (const auto& [group, name] : pattern_.group_names()) {
      if (const std::optional<FieldId> field = field_of_key(name)) {
        fields_.emplace_back(group, *field);
        message_ = name == "message" ? field : message_;
      }
    }
  }

  Outcome read(std::string_view line) override {
    if (!pattern_.find(line, fields_.back().first, groups_)) {
      return Outcome::mismatch;
    }
    table_.begin_record(line);
    for (const auto& [group, field] : fields_) {
      if (const std::optional<std::string_view> text = groups_[group]; text && field == message_) {
        set_text(field, *text);
      } else if (text) {
        set_cell(field, *text);
      }
    }
    return Outcome::record;
  }

  // Such as the frames of a stack.
  bool has_continuations() const override { return message_.has_value(); }
  bool continues(std::string_view line) const override {
    return is_blank(line[0]) && !pattern_.occurs_in(line);
  }
  void add(std::string_view line) override { add_line(message_.value_or(0), line); }

 private:
  RegularExpression pattern_;
  // With the numbers of their groups, of which there is at least one.
  std::vector<std::pair<int, FieldId>> fields_;
  std::optional<FieldId> message_;
  RegularExpression::Groups groups_;
};

constexpr Kind lines = {.name = "lines",
                        .names = {"text", "line"},
                        .mismatch = "",
                        .make_syntax = make<Lines>,
                        .has_blank_records = true};
constexpr Kind pattern = {"pattern", {"text log"}, "does not match --pattern", make<PatternLog>};

Format unrecognised(Format format) {
  format.recognises = [](std::string_view /*head*/, bool /*is_whole*/) { return false; };
  return format;
}

}  // namespace
}  // namespace dtq::text_logs

dtq::Format dtq::lines_format() {
  return text_logs::unrecognised(text_logs::format_of<text_logs::lines>());
}

dtq::Format dtq::pattern_format() {
  return text_logs::unrecognised(text_logs::format_of<text_logs::pattern>());
}
