// aggval() and its kin, and `for`, which runs over an aggregation's keys or a stack's frames.
#include <fmt/core.h>

#include <utility>

#include "compiler/check/checker.h"
#include "runtime/base/spelling.h"

namespace dtq {

using Kind = syntax::Expression::Kind;

void Checker::add_reading(const dtq::Parameter& parameter, const Expression& argument,
                          Nodes& words) {
  const bool takes_keys = parameter.name.ends_with(']');
  const bool has_keys = takes_keys && argument.kind == Kind::subscript;
  const Expression& name = has_keys ? argument.operands[0] : argument;
  const std::size_t id = aggregation_id(name);
  aggregations_[id].is_read_by_loop |= clause_.is_in_loop;
  words.push_back(&constant(static_cast<Word>(id), long_, name.location));
  if (!takes_keys) {
    return;
  }
  const Expressions keys = Expressions(argument.operands).subspan(has_keys ? 1 : 0);
  const std::vector<Type> types =
      aggregations_[id].spec ? aggregations_[id].spec->keys : key_types(keys, name.text);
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
  const Restore outer(clause_.is_in_loop, true);
  if (loop.expression.operands[0].kind == Kind::aggregation) {
    return loop_over_keys(loop);
  }
  const Expressions variables = Expressions(loop.expression.operands).subspan(1);
  if (variables.size() > 1) {
    fail(variables[1].location, "a loop over a stack or the parts of a string has one variable");
  }
  return loop_over_frames(loop, loop.expression.operands[0]);
}

// After a `return`, the loop runs out with nothing left to do.
const tree::Node& Checker::in_loop(const Node& statement) {
  clause_.returned = std::min(clause_.returned, Returned::maybe);
  return clause_.returned == Returned::no ? statement : unless_returned(statement);
}

const tree::Node& Checker::hidden_local(std::string_view name, Type type, const Location& where) {
  const std::string unique = fmt::format("{} {}", name, script_.variables.size());
  const std::size_t index = add_variable({.name = unique,
                                          .scope = tree::Scope::local,
                                          .type = type,
                                          .location = where,
                                          .is_temporary = true});
  return variable_node(index, {}, where);
}

// As if: `for (i = 0; (frame = __frame(stack, i++)) != NULL; ) { VARIABLE = frame; BODY }`.
const tree::Node& Checker::loop_over_frames(const syntax::Statement& loop,
                                            const Expression& stack) {
  const Location& where = stack.location;
  const bool is_split = stack.kind == Kind::call && stack.operands[0].text == "split";
  if (is_split && stack.operands.size() != 3) {
    fail(where, "split() takes a string and its separators");
  }
  const Node& given = value(is_split ? stack.operands[1] : stack);
  const Node* separators = is_split ? &value(stack.operands[2]) : nullptr;
  if (is_split && (!given.type.is_string() || separators->op != Op::literal)) {
    fail(where, "split() takes a string, and its separators as a literal");
  }
  if (!is_split && !given.type.is_stack()) {
    fail(where, fmt::format("a loop runs over an aggregation, a stack or a split(), not `{}`",
                            given.type.name()));
  }
  const auto store = [&](const Node& place, const Node& content) {
    return &make({Op::assign, place.type, where, {&place, &content}});
  };
  const Node& frames = hidden_local("frames", given.type, where);
  const Node& position = hidden_local("position", long_, where);
  const Node& frame = hidden_local("frame", is_split ? string_ : types_->find("_symaddr"), where);
  const Node& next = make({.op = Op::update,
                           .type = long_,
                           .location = where,
                           .operands = {&position, &constant(1, long_, where)},
                           .value = 1});
  const Node& has_frame = arithmetic(
      tree::Arithmetic::not_equal,
      *store(frame, is_split ? call_subroutine("__part", {&frames, separators, &next}, where)
                             : call_subroutine("__frame", {&frames, &next}, where)),
      constant(null_string, string_, where), int_, false, where);
  const Expression& variable = loop.expression.operands[1];
  const Node& assignment = assign(variable, frame, variable.location);
  const Node& body =
      make({Op::sequence, void_, where, {&assignment, &check_statements(loop.then_branch, where)}});
  const Node& repetition = make({.op = Op::loop,
                                 .type = void_,
                                 .location = where,
                                 .operands = {&has_frame, &in_loop(body)},
                                 .value = 1});
  return make({Op::sequence,
               void_,
               where,
               {store(frames, given), store(position, constant(0, long_, where)), &repetition}});
}

const tree::Node& Checker::loop_over_keys(const syntax::Statement& loop) {
  const Expression& name = loop.expression.operands[0];
  const Expressions variables = Expressions(loop.expression.operands).subspan(1);
  const Location& where = loop.expression.location;
  const std::size_t id = aggregation_id(name);
  aggregations_[id].is_read_by_loop = true;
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
  const Node& body = check_statements(loop.then_branch, where);
  return make({.op = Op::loop,
               .type = void_,
               .location = where,
               .operands = {&in_loop(make(std::move(assignments))), &in_loop(body)},
               .index = id});
}

}  // namespace dtq
