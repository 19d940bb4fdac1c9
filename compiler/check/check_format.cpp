// The arguments of printf(), printa() and their kin, checked against their formats.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/checker.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

bool is_any(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

void require_printable(const Conversion& conversion, Type type, const Location& where) {
  const char letter = conversion.letter;
  std::string_view wanted = "an integer";
  bool is_printable = type.is_integer();
  if (is_any(letter, "sS")) {
    wanted = "a string";
    is_printable = type.is_string() || (letter == 's' && type.is_real());
  } else if (conversion.is_real()) {
    wanted = "a number";
    is_printable = type.is_number();
  } else if (is_any(letter, "aA")) {
    wanted = "an address";
    is_printable = type.is_scalar() || type.is_symbol();
  } else if (is_any(letter, "pxX")) {
    wanted = "an integer or a pointer";
    is_printable = type.is_scalar();
  } else if (letter == 'k') {
    wanted = "a stack";
    is_printable = type.is_stack();
  }
  if (is_printable) {
    return;
  }
  std::string_view hint = type.is_string() ? "use %s" : "";
  if (type.is_stack() || type.is_symbol()) {
    hint = type.is_stack() ? "use %k" : "use %a or %s";
  }
  if (type.is_integer()) {
    hint = is_any(letter, "sS") ? "use %d, or copyinstr() for the string at an address" : "use %d";
  }
  if (type.is_real()) {
    hint = "use %g, or %.2f for two decimals";
  }
  fail(where, fmt::format("%{} takes {}, not `{}`", letter, wanted, type.name()), hint);
}

void require_showable(const Conversion& conversion, const AggregationSpec& shown,
                      const Location& where) {
  if (shown.aggregator.has_real_result() && !conversion.is_real()) {
    fail(where,
         fmt::format("%@{} cannot show `{}`, which is a double", conversion.letter, shown.name),
         "use %@g, or %@.2f for two decimals");
  }
  if (is_any(conversion.letter, "sSk")) {
    fail(where, fmt::format("%@{} cannot show an aggregation's value", conversion.letter),
         "use %@d");
  }
}

// Each `%@` takes the next aggregation, and the last one serves any that are left.
void check_report_format(const PrintFormat& format, const AggregationSpec& aggregation,
                         std::span<const AggregationSpec> shown, const Location& where) {
  std::size_t used = 0;
  const auto next_key = [&] {
    if (used == aggregation.keys.size()) {
      fail(where,
           fmt::format("the format converts more keys than the {} of `{}`", aggregation.keys.size(),
                       aggregation.name),
           "write `%@d` for the aggregation's value");
    }
    return aggregation.keys[used++];
  };
  for (const Conversion& conversion : format.conversions) {
    for (const bool is_taken : {conversion.takes_width, conversion.takes_precision}) {
      if (is_taken && !next_key().is_integer()) {
        fail(where, "the key for a `*` in the format must be an integer");
      }
    }
    if (!conversion.is_aggregated) {
      require_printable(conversion, next_key(), where);
    } else {
      require_showable(conversion, shown.front(), where);
      shown = shown.subspan(shown.size() > 1 ? 1 : 0);
    }
  }
}

void require_same_keys(const AggregationSpec& first, const AggregationSpec& other,
                       const Location& where) {
  if (!are_alike_keys(first.keys, other.keys)) {
    fail(where,
         fmt::format("`{}` cannot be printed beside `{}`, whose keys differ in number or type",
                     other.name, first.name));
  }
}

}  // namespace

bool are_alike_keys(std::span<const Type> left, std::span<const Type> right) {
  return std::ranges::equal(left, right, [](Type one, Type other) {
    return (one.is_integer() && other.is_integer()) || are_compatible(one, other);
  });
}

PrintFormat Checker::check_format(const Expression& format) {
  const Node& node = value(format);
  if (node.op != Op::literal) {
    fail(format.location, "a format must be a string literal", "print a string with \"%s\"");
  }
  return at_location(format.location, [&] { return parse_print_format(node.name); });
}

void Checker::add_formatted(Expressions arguments, Nodes& words, Action& action) {
  action.format = check_format(arguments[0]);
  if (action.format->conversions.empty() && action.format->suffix.empty() &&
      action.builtin->effect == Effect::records) {
    fail(arguments[0].location, "the format is empty");
  }
  std::size_t used = 1;
  const auto next = [&](const Conversion& conversion) -> const Node& {
    if (used == arguments.size()) {
      fail(arguments[0].location, fmt::format("no argument is left for %{}", conversion.letter));
    }
    return value(arguments[used++]);
  };
  for (const Conversion& conversion : action.format->conversions) {
    if (conversion.is_aggregated) {
      fail(arguments[0].location, "only printa() can show an aggregation with `%@`");
    }
    for (const bool is_taken : {conversion.takes_width, conversion.takes_precision}) {
      if (is_taken) {
        words.push_back(&next(conversion));
        if (!words.back()->type.is_integer()) {
          fail(words.back()->location, "the argument for a `*` must be an integer");
        }
      }
    }
    const Node& given = next(conversion);
    const Node& node =
        is_any(conversion.letter, "sS") && given.type.is_text() ? to_string(given) : decay(given);
    require_printable(conversion, node.type, given.location);
    if (conversion.is_real() || node.type.is_real()) {
      const Node& real = implied_real(node, double_);
      words.push_back(conversion.is_real() ? &real
                                           : &call_subroutine("dtostr", {&real}, real.location));
      continue;
    }
    const AddressSpace space = conversion.letter == 'a' ? AddressSpace::kernel : AddressSpace::user;
    words.push_back(
        &traceable(is_any(conversion.letter, "aA") ? *name_of_address(node, space) : node));
  }
  if (used < arguments.size()) {
    fail(arguments[used].location,
         fmt::format("the format takes only {}", counted(used - 1, "argument")));
  }
}

void Checker::add_report(Expressions arguments, Action& action) {
  const Location first = arguments[0].location;
  if (arguments[0].kind != Expression::Kind::aggregation) {
    action.format = check_format(arguments[0]);
    arguments = arguments.subspan(1);
    if (arguments.empty()) {
      fail(first, "an aggregation must follow the format");
    }
  }
  for (const Expression& argument : arguments) {
    action.aggregations.push_back(aggregation_id(argument));
  }
  deferred_.emplace_back([this, action, arguments, first] {
    const auto is_fed = [&](std::size_t id) { return aggregations_[id].spec.has_value(); };
    const auto fed = std::ranges::find_if(action.aggregations, is_fed);
    if (fed == action.aggregations.end()) {
      return;  // there will be no row to print
    }
    const AggregationSpec& leader = assigned_spec(*fed);
    std::vector<AggregationSpec> shown;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      shown.push_back(assigned_spec(action.aggregations[i], leader.keys));
      require_same_keys(leader, shown.back(), arguments[i].location);
    }
    if (action.format) {
      check_report_format(*action.format, leader, shown, first);
    }
  });
}

}  // namespace dtq
