// Reading aggregations: aggval() and its kin, and `for`.
#include <fmt/core.h>

#include <utility>

#include "compiler/check/checker.h"
#include "runtime/abi/spelling.h"

namespace dtq {

using Kind = syntax::Expression::Kind;

void Checker::add_reading(const dtq::Parameter& parameter, const Expression& argument,
                          Nodes& words) {
  const bool takes_keys = parameter.name.ends_with(']');
  const bool has_keys = takes_keys && argument.kind == Kind::subscript;
  const Expression& name = has_keys ? argument.operands[0] : argument;
  const std::size_t id = aggregation_id(name);
  words.push_back(&constant(static_cast<Word>(id), long_, name.location));
  if (!takes_keys) {
    return;
  }
  const Expressions keys = Expressions(argument.operands).subspan(has_keys ? 1 : 0);
  const std::vector<Type> types =
      aggregations_[id].spec ? aggregations_[id].spec->keys : key_types(keys);
  for (const Node* key : check_keys(keys, types, name.text, argument.location)) {
    words.push_back(key);
  }
  // The assignment may come further down.
  deferred_.emplace_back([this, id, types, where = argument.location] {
    if (const AggregationSpec& spec = assigned_spec(id, types); !are_alike_keys(spec.keys, types)) {
      fail(where, fmt::format("`{}` is assigned with keys of another number or type", spec.name));
    }
  });
}

const tree::Node& Checker::check_loop(const syntax::Statement& loop) {
  const Expression& name = loop.expression.operands[0];
  const Expressions variables = Expressions(loop.expression.operands).subspan(1);
  const Location& where = loop.expression.location;
  const std::size_t id = aggregation_id(name);
  if (!aggregations_[id].is_fed) {
    deferred_.emplace_back([this, id, use = name.location] {
      if (aggregations_[id].is_fed) {
        fail(use, fmt::format("`{}` must be assigned above the loop", aggregations_[id].name),
             "the types of its keys come from there");
      }
    });
    throw UnknownArguments();  // if it is assigned at all, then by dead code
  }
  const std::vector<Type> types = aggregations_[id].spec->keys;
  if (types.size() != variables.size()) {
    fail(where, fmt::format("`{}` has {}, but the loop has {}", name.text,
                            counted(types.size(), "key"), counted(variables.size(), "variable")));
  }
  Node assignments = {Op::sequence, void_, where};
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Location& variable = variables[i].location;
    if (types[i].is_composite()) {
      fail(variable, fmt::format("a loop cannot give a key of type `{}`", types[i].name()));
    }
    const Node& key =
        make({.op = Op::loop_key, .type = types[i], .location = variable, .index = i});
    assignments.operands.push_back(&assign(variables[i], key, variable));
  }
  return make(
      {.op = Op::loop,
       .type = void_,
       .location = where,
       .operands = {&make(std::move(assignments)), &check_statements(loop.then_branch, where)},
       .index = id});
}

}  // namespace dtq
