// Reads back what the kernel printed of the tracepoints that providers use. Their text renames and
// reorders fields, has numbers in hex or as letters, and differs by kernel and by tool.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/kernel/learned_format.h"

namespace dtq::kernel {

class PrintFormat {
 public:
  // Nothing if the tracepoint is not one of those.
  static std::optional<PrintFormat> of(std::string_view group, std::string_view name);

  // Adds the fields under the kernel's own names and in its order, and then any others. False if
  // one of the former is not in the text.
  bool parse(std::string_view text, std::vector<Value>& values) const;

 private:
  struct Field {
    std::string_view name;
    // What the text calls it.
    std::string_view label;
    char conversion;
    bool is_optional;
    bool is_needed;
  };

  // A literal, and then a field unless it is the last step.
  struct Step {
    std::string_view literal;
    std::size_t field;
  };
  using Pattern = std::vector<Step>;
  struct Match;

  Pattern compile(std::string_view pattern) const;
  bool match(const Pattern& pattern, std::size_t step, std::string_view text, Match& state) const;
  bool match_text(const Pattern& pattern, std::size_t step, std::string_view text, std::size_t end,
                  Match& state) const;
  bool parse_labelled(std::string_view text, std::vector<Value>& values) const;

  std::vector<Field> fields_;
  // Their values before any is read.
  std::vector<Value> blanks_;
  std::vector<Pattern> patterns_;
};

}  // namespace dtq::kernel
