// C's mathematics.

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "runtime/base/output/real_text.h"
#include "runtime/engine/machine.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

template <double (*Function)(double)>
Word apply(Machine& /*machine*/, Arguments arguments) {
  return word_of(Function(real_of(arguments[0])));
}

Word round_to(Machine& /*machine*/, Arguments arguments) {
  const double real = real_of(arguments[0]);
  if (arguments.size() == 1) {
    return word_of(std::round(real));
  }
  const double unit = std::pow(10, std::min<Word>(std::abs(arguments[1]), 308));
  if (arguments[1] < 0) {
    return word_of(std::round(real / unit) * unit);
  }
  // From 2^52 on a double has no fraction to round.
  return word_of(std::abs(real * unit) < 0x1p52 ? std::round(real * unit) / unit : real);
}

Word absolute(Machine& /*machine*/, Arguments arguments) {
  if (arguments[1] != 0) {
    return word_of(std::abs(real_of(arguments[0])));
  }
  if (arguments[0] == std::numeric_limits<Word>::min()) {
    throw Fault{FaultKind::overflow, arguments[0]};
  }
  return std::abs(arguments[0]);
}

Word power(Machine& /*machine*/, Arguments arguments) {
  return word_of(std::pow(real_of(arguments[0]), real_of(arguments[1])));
}

Word read_real(Machine& machine, Arguments arguments) {
  // A program that uses the library may have set one with a decimal comma.
  static auto* const plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string text(machine.text(arguments[0]));
  return word_of(strtod_l(text.c_str(), nullptr, plain));
}

Word spell_real(Machine& machine, Arguments arguments) {
  return machine.make_string(real_text(real_of(arguments[0])));
}

Builtin of_one_real(std::string_view name, Word (*evaluate)(Machine&, Arguments),
                    std::string_view doc) {
  return {.name = name,
          .result = "double",
          .parameters = {typed("double", "x")},
          .evaluate = evaluate,
          .is_addition = true,
          .doc = doc};
}

}  // namespace

std::vector<Builtin> real_builtins() {
  return {
      of_one_real("floor", apply<std::floor>, "The greatest whole number that is not above `x`."),
      of_one_real("ceil", apply<std::ceil>, "The least whole number that is not below `x`."),
      {.name = "round",
       .result = "double",
       .parameters = {typed("double", "x"), optional(typed("int", "decimals"))},
       .evaluate = round_to,
       .is_addition = true,
       .doc = "The nearest whole number, or the nearest with so many decimals. Halves go away from "
              "0."},
      {.name = "abs",
       .result = "number",
       .parameters = {{Takes::number, "number", "x"}},
       .evaluate = absolute,
       .is_addition = true,
       .doc = "`x` without its sign. It is an integer if `x` is one."},
      of_one_real("sqrt", apply<std::sqrt>, "The square root, or NaN if `x` is negative."),
      of_one_real("log", apply<std::log>, "The natural logarithm."),
      {.name = "pow",
       .result = "double",
       .parameters = {typed("double", "x"), typed("double", "y")},
       .evaluate = power,
       .is_addition = true,
       .doc = "`x` to the power of `y`."},
      {.name = "strtod",
       .result = "double",
       .parameters = {typed("string", "text")},
       .evaluate = read_real,
       .is_addition = true,
       .doc = "The number that the text begins with, as in C: 12.5 for `\" 12.5ms\"`, and 0 if "
              "there is none."},
      {.name = "dtostr",
       .result = "string",
       .parameters = {typed("double", "x")},
       .evaluate = spell_real,
       .is_addition = true,
       .doc = "The fewest digits that `strtod()` reads back as `x`."},
  };
}

}  // namespace dtq
