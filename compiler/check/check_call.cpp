// Calls of subroutines and actions, checked against their descriptors.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/check/checker.h"
#include "compiler/source/foreign_idioms.h"
#include "compiler/source/limits.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

using Kind = syntax::Expression::Kind;

// `known` has the names of the script's own.
[[noreturn]] void refuse_unknown(const syntax::Expression& name, std::vector<std::string> known,
                                 std::span<const Builtin> builtins) {
  refuse_if_unavailable(name.text, name.location);
  for (const Builtin& builtin : builtins) {
    known.emplace_back(builtin.name);
  }
  const std::string_view foreign = foreign_function_hint(name.text);
  fail(name.location, fmt::format("there is no function `{}`", name.text),
       foreign.empty() ? did_you_mean(name.text, known) : foreign);
}

[[noreturn]] void refuse_argument(const Parameter& parameter, const Builtin& builtin,
                                  const tree::Node& given) {
  std::string hint = prototype_of(builtin);
  if (parameter.type == "string" && given.type.is_integer()) {
    hint = "copyinstr() gives the string at an address";
  } else if (parameter.type != "string" && given.type.is_real()) {
    hint = cast_hint;
  }
  fail(given.location,
       fmt::format("the `{}` of {}() must be `{}`, not `{}`", parameter.name, builtin.name,
                   parameter.type, given.type.name()),
       hint);
}

bool is_own_text(const tree::Node& node) {
  if (node.op == tree::Op::conditional) {
    return is_own_text(node[1]) && is_own_text(node[2]);
  }
  return node.op == tree::Op::not_null ? is_own_text(node[0])
                                       : node.op == tree::Op::literal && !node.is_from_outside;
}

bool takes_the_rest(const Parameter& parameter) {
  return parameter.takes == Takes::format || parameter.takes == Takes::report ||
         parameter.takes == Takes::cells;
}

void validate(const Builtin& builtin, const tree::Node& call) {
  std::vector<Literal> literals;
  for (const tree::Node* operand : call.operands) {
    Literal& literal = literals.emplace_back();
    const tree::Node& given = operand->op == tree::Op::narrow ? (*operand)[0] : *operand;
    if (given.op == tree::Op::literal) {
      literal.text = given.name;
    } else if (given.is_constant()) {
      literal.number = given.value;
    }
  }
  at_location(call.location, [&] { builtin.validate(literals); });
}

}  // namespace

void check_argument_count(const Builtin& builtin, const syntax::Expression& call) {
  const std::size_t given = call.operands.size() - 1;
  const std::size_t most = builtin.parameters.size();
  const auto least = static_cast<std::size_t>(
      std::ranges::count(builtin.parameters, false, &Parameter::is_optional));
  const bool is_open = std::ranges::any_of(builtin.parameters, takes_the_rest);
  if (given < least || (given > most && !is_open)) {
    const char* bound = given < least ? "at least " : "at most ";
    fail(
        call.location,
        fmt::format("{}() takes {}{}, not {}", builtin.name, least == most && !is_open ? "" : bound,
                    counted(given < least ? least : most, "argument"), given),
        prototype_of(builtin));
  }
}

const tree::Node& Checker::check_call(const Expression& call) {
  const Expression& name = call.operands[0];
  if (name.kind != Kind::identifier) {
    fail(name.location, "only a function can be called");
  }
  if (const Function* function = find_function(name)) {
    return call_function(*function, call);
  }
  const Builtin* builtin = find_builtin(name.text);
  if (builtin == nullptr) {
    std::vector<std::string> own;
    for (const auto& entry : functions_) {
      own.push_back(entry.first);
    }
    refuse_unknown(name, std::move(own), environment_.builtins);
  }
  if (builtin->aggregates) {
    fail(call.location, fmt::format("{}() can only be assigned to an aggregation", name.text),
         fmt::format("as in `@name[key] = {}(...);`", name.text));
  }
  check_argument_count(*builtin, call);
  if (builtin->name == "progenyof" && options_.skip_libraries) {
    fail(call.location, "progenyof() needs its library, which -x nolibs leaves out");
  }
  if (builtin->effect == Effect::asserts) {
    return check_assertion(*builtin, call);
  }
  if (const Node* shown = check_cell_form(*builtin, call)) {
    return *shown;
  }
  if (const Node* answer = check_requirement(*builtin, call)) {
    return *answer;
  }
  if (result_type(*builtin, {}).is_stack()) {
    return check_stack(*builtin, call, false);
  }

  Node node = {.op = Op::call, .type = {}, .location = call.location, .builtin = builtin};
  Action action = {builtin};
  add_arguments(*builtin, Expressions(call.operands).subspan(1), node.operands, action);
  node.type = result_type(*builtin, node.operands);
  check_effect(*builtin, call.location);
  if (builtin->validate != nullptr && !is_ruled_out_in_call()) {
    validate(*builtin, node);
  }
  if (builtin->perform != nullptr) {
    for (const Node* operand : node.operands) {
      action.types.push_back(operand->op == Op::bytes_of ? (*operand)[0].type : operand->type);
      action.are_literals.push_back(is_own_text(*operand));
    }
    node.index = script_.actions.size();
    script_.actions.push_back(std::move(action));
  }
  return make(std::move(node));
}

Type Checker::result_type(const Builtin& builtin, const Nodes& words) {
  if (builtin.result != "number") {
    return (*types_)[builtin.result];
  }
  const bool reads = builtin.parameters[0].takes == Takes::readable_aggregation;
  const bool is_real =
      !words.empty() && (reads ? has_real_value(words[0]->value) : words[0]->type.is_real());
  return is_real ? double_ : long_;
}

void Checker::add_arguments(const Builtin& builtin, Expressions arguments, Nodes& words,
                            Action& action) {
  for (std::size_t i = 0; i < std::min(arguments.size(), builtin.parameters.size()); ++i) {
    const dtq::Parameter& parameter = builtin.parameters[i];
    const Location& where = arguments[i].location;
    if (parameter.takes == Takes::format) {
      add_formatted(arguments.subspan(i), words, action);
    } else if (parameter.takes == Takes::cells) {
      add_cells(arguments.subspan(i), words, action);
    } else if (parameter.takes == Takes::pattern && arguments[i].kind == Kind::string) {
      words.push_back(&literal(arguments[i].as_pattern, where));
    } else if (parameter.takes == Takes::report) {
      add_report(arguments.subspan(i), action);
    } else if (parameter.takes == Takes::aggregation) {
      action.aggregations.push_back(aggregation_id(arguments[i]));
    } else if (parameter.takes == Takes::readable_aggregation) {
      add_reading(parameter, arguments[i], words);
    } else if (parameter.takes == Takes::byte_count) {
      const Word count = constant_value(arguments[i], "the number of bytes");
      if (count <= 0 || std::cmp_greater(count, limits::object_bytes)) {
        fail(where, fmt::format("the number of bytes must be 1 to {}", limits::object_bytes));
      }
      words.back() =
          &make({Op::bytes_at, string_, where, {words.back(), &constant(count, size_, where)}});
    } else {
      words.push_back(&check_argument(parameter, builtin, arguments[i]));
    }
    if (parameter.takes == Takes::number) {
      words.push_back(&constant(words.back()->type.is_real() ? 1 : 0, int_, where));
    }
    if (parameter.takes == Takes::pointee) {
      words.push_back(&wrap(Op::bytes_of, string_, dereference(*words.back(), where)));
    }
  }
}

const tree::Node& Checker::check_argument(const dtq::Parameter& parameter, const Builtin& builtin,
                                          const Expression& argument) {
  const Node& given = value(argument);
  const Node* converted = nullptr;
  if (parameter.takes == Takes::value) {
    return traceable(given);
  }
  if (builtin.name == "uline" && !given.type.is_symbol() && decay(given).type.is_scalar()) {
    converted = &call_subroutine("__user_line", {&decay(given)}, given.location);
  } else if (parameter.takes == Takes::kernel_address || parameter.takes == Takes::user_address) {
    converted =
        name_of_address(given, parameter.takes == Takes::kernel_address ? AddressSpace::kernel
                                                                        : AddressSpace::user);
  } else if (parameter.takes == Takes::address || parameter.takes == Takes::pointee) {
    const Node& address = decay(given);
    const bool is_allowed = address.type.is(TypeKind::pointer) ||
                            (address.type.is_integer() && parameter.takes == Takes::address);
    converted = is_allowed ? &address : nullptr;
  } else if (parameter.takes == Takes::number) {
    converted = convert(given, given.type.is_real() ? double_ : long_);
  } else if (parameter.takes != Takes::destination || !given.type.is_string()) {
    // Nobody has declared that a fraction may be dropped here.
    const Type type = (*types_)[parameter.type];
    const Node& exact = type.is_real() ? given : whole_if_possible(given);
    converted = exact.type.is_real() && !type.is_real() ? nullptr : convert(exact, type);
  }
  if (converted == nullptr) {
    refuse_argument(parameter, builtin, given);
  }
  if (parameter.takes == Takes::scratch_size && converted->is_constant() &&
      static_cast<std::uint64_t>(converted->value) > options_.scratch_size) {
    fail(argument.location,
         fmt::format("a clause has only {} bytes of scratch memory", options_.scratch_size),
         "raise that with -x scratchsize");
  }
  if (converted->type.is_integer()) {
    return wrap(Op::narrow, converted->type, *converted);
  }
  return parameter.takes == Takes::string_or_null ? *converted : traceable(*converted);
}

// One word that stands for the whole value, as an action's argument or as a key.
const tree::Node& Checker::traceable(const Node& node) {
  if (node.type.is(TypeKind::array) && node.type.is_text()) {
    return traceable(to_string(node));
  }
  if (node.type.is_composite()) {
    return wrap(Op::bytes_of, string_, node);
  }
  const bool may_be_null = node.op != Op::literal && node.op != Op::context && node.op != Op::field;
  return node.type.is_string() && may_be_null ? wrap(Op::not_null, node.type, node) : node;
}

void Checker::check_effect(const Builtin& builtin, const Location& where) {
  const auto refuse_if = [&](bool is_refused, std::string_view earlier) {
    if (is_refused) {
      fail(where, fmt::format("{}() cannot follow {} in a clause", builtin.name, earlier),
           "move it to a clause of its own");
    }
  };
  const Effect effect = builtin.effect;
  const bool is_destructive = effect == Effect::destructive || effect == Effect::controls_process;
  if (clause_.is_trial) {
    return;
  }
  if (is_destructive && !options_.allow_destructive) {
    fail(where, fmt::format("{}() is destructive", builtin.name), "allow it with -w");
  }
  if (effect == Effect::controls_process && environment_.trace && !environment_.trace->is_live) {
    fail(where, fmt::format("{}() cannot act on a recording, whose processes have moved on",
                            builtin.name));
  }
  if (builtin.perform == nullptr || effect == Effect::discards) {
    return;
  }
  if (effect == Effect::commits || effect == Effect::speculates) {
    refuse_if(clause_.has_recorded || clause_.has_aggregated, "an action that records data");
  }
  refuse_if(clause_.has_committed && effect != Effect::commits, "commit()");
  refuse_if(clause_.has_speculated && effect != Effect::records, "speculate()");
  clause_.has_committed |= effect == Effect::commits;
  clause_.has_speculated |= effect == Effect::speculates;
  clause_.has_recorded |= effect != Effect::commits && effect != Effect::speculates;
}

}  // namespace dtq
