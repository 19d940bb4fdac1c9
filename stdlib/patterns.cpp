#include <any>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runtime/base/error.h"
#include "runtime/engine/machine.h"
#include "stdlib/builtins.h"
#include "stdlib/pattern_cache.h"
#include "stdlib/time_format.h"

namespace dtq {
namespace {

using Literals = std::span<const Literal>;
using Function = RecentCalls::Function;

struct PatternState {
  CompiledPatterns expressions;
  CompiledPatterns globs;
};

PatternState& state_of(Machine& machine) {
  // std::any wants what it holds to be copyable.
  using Held = std::shared_ptr<PatternState>;
  if (!machine.pattern_state().has_value()) [[unlikely]] {
    machine.pattern_state() = std::make_shared<PatternState>();
  }
  return **std::any_cast<Held>(&machine.pattern_state());
}

// For a function of two strings, and perhaps a third word.
template <Function Which, Word (*Compute)(Machine&, Arguments)>
Word remembered(Machine& machine, Arguments arguments) {
  const auto compute = [&] {
    try {
      return Compute(machine, arguments);
    } catch (const Error& error) {
      throw Fault{FaultKind::illegal_operation, 0, error.what()};
    }
  };
  // Each string that `strsize` cuts is counted.
  const bool may_grow = Which == Function::replace || Which == Function::strftime;
  if (may_grow && machine.options().string_limit != 0) {
    return compute();
  }
  return machine.remember(
      {Which, static_cast<StringId>(arguments[0]), static_cast<StringId>(arguments[1]),
       arguments.size() > 2 ? arguments[2] : 0},
      compute);
}

const RegularExpression& expression_of(Machine& machine, Word pattern) {
  return state_of(machine).expressions.find(machine.text(pattern));
}

Word matches(Machine& machine, Arguments arguments) {
  return expression_of(machine, arguments[1]).occurs_in(machine.text(arguments[0])) ? 1 : 0;
}

Word capture(Machine& machine, Arguments arguments) {
  const std::optional<std::string> part =
      expression_of(machine, arguments[1]).capture(machine.text(arguments[0]), arguments[2]);
  return part ? machine.make_string(*part) : null_string;
}

Word replace(Machine& machine, Arguments arguments) {
  return machine.make_string(expression_of(machine, arguments[1])
                                 .replace(machine.text(arguments[0]), machine.text(arguments[2])));
}

void validate_expression(Literals literals) {
  if (literals[1].text) {
    const RegularExpression expression(*literals[1].text);
    expression.check_group(literals.size() > 2 ? literals[2].number.value_or(0) : 0);
  }
}

void validate_replace(Literals literals) {
  if (!literals[1].text) {
    return;
  }
  const RegularExpression expression(*literals[1].text);
  const std::string rewrite = literals[2].text.value_or("");
  expression.check_rewrite(rewrite);
  if (expression.groups() > 0 && RE2::MaxSubmatch(rewrite) == 0 &&
      RegularExpression(R"(\$\{?[1-9])").occurs_in(rewrite)) {
    throw Error(R"(in a replacement, the first group is written `\1`, not `$1`)");
  }
}

Word glob(Machine& machine, Arguments arguments) {
  const RegularExpression& expression =
      state_of(machine).globs.find(machine.text(arguments[1]), pattern_of_glob);
  return expression.occurs_in(machine.text(arguments[0])) ? 1 : 0;
}

void validate_glob(Literals literals) {
  if (literals[1].text) {
    const RegularExpression expression(pattern_of_glob(*literals[1].text));
  }
}

Word starts_with(Machine& machine, Arguments arguments) {
  return machine.text(arguments[0]).starts_with(machine.text(arguments[1])) ? 1 : 0;
}

Word ends_with(Machine& machine, Arguments arguments) {
  return machine.text(arguments[0]).ends_with(machine.text(arguments[1])) ? 1 : 0;
}

void check_separator(std::string_view separator) {
  if (separator.empty()) {
    throw Error("the separator of split() is empty; substr() takes a string apart by position");
  }
}

Word count_parts(std::string_view text, std::string_view separator) {
  Word count = 1;
  for (std::size_t at = text.find(separator); at != std::string_view::npos;
       at = text.find(separator, at + separator.size())) {
    ++count;
  }
  return count;
}

Word split(Machine& machine, Arguments arguments) {
  std::string_view text = machine.text(arguments[0]);
  const std::string_view separator = machine.text(arguments[1]);
  check_separator(separator);
  const Word position = arguments[2] + (arguments[2] < 0 ? count_parts(text, separator) : 0);
  for (Word passed = 0; passed < position; ++passed) {
    const std::size_t end = text.find(separator);
    if (end == std::string_view::npos) {
      return null_string;
    }
    text.remove_prefix(end + separator.size());
  }
  return position < 0 ? null_string : machine.make_string(text.substr(0, text.find(separator)));
}

void validate_split(Literals literals) {
  if (literals[1].text) {
    check_separator(*literals[1].text);
  }
}

Word time_text(Machine& machine, Arguments arguments) {
  return machine.make_string(format_time(machine.text(arguments[0]), arguments[2]));
}

// Events of one second share a result.
Word remembered_time_text(Machine& machine, Arguments arguments) {
  const std::array<Word, 3> call = {arguments[0], null_string,
                                    coarsest_time(machine.text(arguments[0]), arguments[1])};
  return remembered<Function::strftime, time_text>(machine, call);
}

void validate_time_format(Literals literals) {
  format_time(literals[0].text.value_or(""), 0);
}

}  // namespace

std::vector<Builtin> pattern_builtins() {
  constexpr Parameter text = typed("string", "text");
  constexpr Parameter pattern = {Takes::pattern, "string", "pattern"};
  return {
      {.name = "matches",
       .result = "int",
       .parameters = {text, pattern},
       .evaluate = remembered<Function::matches, matches>,
       .validate = validate_expression,
       .is_addition = true,
       .doc = "Whether the [regular expression](language.md#patterns) occurs in the string."},
      {.name = "capture",
       .result = "string",
       .parameters = {text, pattern, typed("int64_t", "group")},
       .evaluate = remembered<Function::capture, capture>,
       .validate = validate_expression,
       .is_addition = true,
       .doc = "What a group of the first match holds, or NULL. Group 0 is the whole match."},
      {.name = "replace",
       .result = "string",
       .parameters = {text, pattern, {Takes::pattern, "string", "replacement"}},
       .evaluate = remembered<Function::replace, replace>,
       .validate = validate_replace,
       .is_addition = true,
       .doc = R"(The string with every match replaced. `\0` to `\9` stand for the groups.)"},
      {.name = "glob",
       .result = "int",
       .parameters = {text, typed("string", "wildcards")},
       .evaluate = remembered<Function::glob, glob>,
       .validate = validate_glob,
       .is_addition = true,
       .doc = "Whether the whole string fits a shell's `*`, `?` and `[...]`. They match `/` too."},
      {.name = "startswith",
       .result = "int",
       .parameters = {text, typed("string", "prefix")},
       .evaluate = starts_with,
       .only_reads_text = true,
       .is_addition = true,
       .doc = "Whether the string begins with the prefix."},
      {.name = "endswith",
       .result = "int",
       .parameters = {text, typed("string", "suffix")},
       .evaluate = ends_with,
       .only_reads_text = true,
       .is_addition = true,
       .doc = "Whether the string ends with the suffix."},
      {.name = "split",
       .result = "string",
       .parameters = {text, typed("string", "separator"), typed("int64_t", "position")},
       .evaluate = remembered<Function::split, split>,
       .validate = validate_split,
       .is_addition = true,
       .doc = "One of the parts between separators, counting from 0, or from -1 at the end; NULL "
              "if there are too few. Empty parts count."},
      {.name = "strftime",
       .result = "string",
       .parameters = {typed("string", "format"), typed("int64_t", "nanoseconds")},
       .evaluate = remembered_time_text,
       .validate = validate_time_format,
       .is_addition = true,
       .doc = "A time since 1970, such as `walltimestamp`, as C's function shows it in the zone "
              "`TZ`. Also `%3N`, `%6N` and `%N`, for the digits after the second."},
  };
}

}  // namespace dtq
