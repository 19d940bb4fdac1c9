#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/check/checker.h"
#include "compiler/source/foreign_idioms.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

using Kind = syntax::Expression::Kind;

std::string aggregating_hint(const syntax::Expression& call, std::span<const Builtin> builtins) {
  std::vector<std::string> names;
  for (const Builtin& builtin : builtins) {
    if (builtin.aggregates) {
      names.emplace_back(builtin.name);
    }
  }
  const std::string name = call.kind == Kind::call ? call.operands[0].text : "";
  const std::string_view foreign = foreign_function_hint(name);
  const std::string hint = foreign.empty() ? did_you_mean(name, names) : std::string(foreign);
  return hint.empty() ? "such as count(), sum(x), avg(x), max(x) or quantize(x)" : hint;
}

std::string role_of(const Builtin& builtin, std::size_t position) {
  return fmt::format("the `{}` of {}()", builtin.parameters[position].name, builtin.name);
}

// As two integers, in millionths.
std::vector<Word> rank_with_fraction(std::span<const tree::Node* const> constants) {
  constexpr Word parts = 1'000'000;
  const double rank = real_of(constants[0]->value);
  const Word out_of = constants.size() > 1 ? constants[1]->value : 100;
  if (rank > 0 && rank < 1 && constants.size() == 1) {
    fail(constants[0]->location, "a rank is out of 100, unless you say otherwise",
         fmt::format("write `{0}, 1` for {1:g}%, or `{0}, 100` for {0}%", rank, rank * 100));
  }
  if (std::isnan(rank) || rank < 0 || rank > static_cast<double>(out_of) || out_of > parts) {
    fail(constants[0]->location,
         "the rank must be from 0 to what it is out of, and that a million at most");
  }
  return {std::llround(rank * parts), out_of * parts};
}

}  // namespace

std::size_t Checker::aggregation_id(const Expression& name) {
  if (name.kind != Kind::aggregation) {
    fail(name.location, "this must be the name of an aggregation",
         "such as `@` or `@calls`, without keys");
  }
  const auto found = std::ranges::find(aggregations_, name.text, &Aggregation::name);
  if (found == aggregations_.end()) {
    aggregations_.push_back({name.location, name.text});
    return aggregations_.size() - 1;
  }
  return found - aggregations_.begin();
}

const AggregationSpec& Checker::assigned_spec(std::size_t id,
                                              const std::vector<Type>& keys_if_empty) {
  Aggregation& aggregation = aggregations_[id];
  if (!aggregation.spec && aggregation.is_assigned_in_vain) {
    aggregation.spec = {aggregation.name, keys_if_empty, Aggregator(AggregatingFunction::count)};
  }
  if (!aggregation.spec) {
    std::vector<std::string> assigned;
    for (const Aggregation& other : aggregations_) {
      if (other.spec) {
        assigned.push_back(other.name);
      }
    }
    fail(aggregation.first_use, fmt::format("`{}` is never assigned", aggregation.name),
         did_you_mean(aggregation.name, assigned));
  }
  return *aggregation.spec;
}

const tree::Node& Checker::check_aggregating(const Expression& assignment) {
  const Expression& left = assignment.operands[0];
  const Expression& call = assignment.operands[1];
  const bool has_keys = left.kind == Kind::subscript;
  const Expression& name = has_keys ? left.operands[0] : left;
  const Expressions keys = Expressions(left.operands).subspan(has_keys ? 1 : 0);

  const Builtin* builtin = call.kind == Kind::call ? find_builtin(call.operands[0].text) : nullptr;
  if (assignment.text != "=" || builtin == nullptr || !builtin->aggregates) {
    fail(call.location, "an aggregation must be assigned an aggregating function, with `=`",
         aggregating_hint(call, environment_.builtins));
  }
  check_argument_count(*builtin, call);
  if (clause_.has_speculated || clause_.has_committed) {
    fail(assignment.location, "an aggregation cannot follow speculate() or commit() in a clause",
         "move it to a clause of its own");
  }
  clause_.has_aggregated = true;

  const std::size_t id = aggregation_id(name);
  aggregations_[id].is_assigned_in_vain |= clause_.is_dead;
  const std::vector<Type> types =
      aggregations_[id].spec ? aggregations_[id].spec->keys : key_types(keys, name.text);
  Nodes operands = check_keys(keys, types, name.text, left.location);
  const Aggregator aggregator = check_aggregator(*builtin, call, name.text, operands);
  std::optional<AggregationSpec>& spec = aggregations_[id].spec;
  // If only one of them takes doubles, both will when the script is checked again.
  const bool is_comparable = spec && (spec->aggregator.is_real() == aggregator.is_real() ||
                                      wider_types_.contains(name.text));
  if (is_comparable && spec->aggregator != aggregator) {
    fail(call.location,
         fmt::format("`{}` has {} elsewhere", name.text,
                     spec->aggregator.function() == aggregator.function()
                         ? (aggregator.is_histogram() ? "other buckets" : "other parameters")
                         : "another function"),
         "give this aggregation a name of its own");
  }
  spec = {name.text, types, aggregator};
  aggregations_[id].is_fed = true;
  return make({.op = Op::aggregate,
               .type = void_,
               .location = assignment.location,
               .operands = std::move(operands),
               .index = id});
}

bool Checker::has_real_value(std::size_t id) const {
  return wider_types_.contains(aggregations_[id].name + " value");
}

// Adds the value and the weight, where the call has them, to `operands`.
Aggregator Checker::check_aggregator(const Builtin& builtin, const Expression& call,
                                     const std::string& name, Nodes& operands) {
  if (builtin.parameters.empty()) {
    return Aggregator(*builtin.aggregates);
  }
  const bool takes_anything = builtin.parameters[0].takes == Takes::value;
  const Node& given = value(call.operands[1]);
  const Node& sample = takes_anything ? traceable(given) : given;
  if (!takes_anything && !sample.type.is_scalar() && !sample.type.is_real()) {
    fail(call.operands[1].location,
         fmt::format("{} must be a number, not `{}`", role_of(builtin, 0), sample.type.name()),
         sample.type.is_string() ? fmt::format("{}; or make the string a key", number_hint) : "");
  }
  bool is_real = !sample.type.is_string() && (sample.type.is_real() || wider_types_.contains(name));
  const std::vector<Word> parameters = takes_anything
                                           ? std::vector<Word>{sample.type.is_string() ? 1 : 0}
                                           : aggregator_parameters(builtin, call, is_real);
  operands.push_back(is_real ? &to_real(sample, double_) : &sample);
  if (const std::size_t last = call.operands.size() - 1;
      builtin.parameters[last - 1].name == "weight") {
    operands.push_back(&whole_if_possible(value(call.operands[last])));
    if (const Type type = operands.back()->type; !type.is_scalar()) {
      fail(call.operands[last].location,
           fmt::format("{} must be an integer, not `{}`", role_of(builtin, last - 1), type.name()),
           type.is_real() ? cast_hint : "");
    }
  }
  Aggregator aggregator = at_location(
      call.location, [&] { return Aggregator(*builtin.aggregates, parameters, is_real); });
  if (is_real) {
    needed_types_[name] = "double";
  }
  if (aggregator.has_real_result()) {
    needed_types_[name + " value"] = "double";
  }
  return aggregator;
}

// Bounds with fractions make a histogram one of doubles.
std::vector<Word> Checker::aggregator_parameters(const Builtin& builtin, const Expression& call,
                                                 bool& is_real) {
  const AggregatingFunction function = *builtin.aggregates;
  Nodes constants;
  for (std::size_t i = 1; i + 1 < call.operands.size(); ++i) {
    if (builtin.parameters[i].takes == Takes::constant) {
      const Node& node = whole_if_possible(value(call.operands[i + 1]));
      const bool may_be_real = builtin.parameters[i].type == "number";
      if (!node.is_constant() || !(may_be_real ? node.type.is_number() : node.type.is_integer())) {
        fail(call.operands[i + 1].location,
             fmt::format("{} must be {} constant", role_of(builtin, i),
                         may_be_real ? "a numeric" : "an integer"));
      }
      is_real |= function == AggregatingFunction::lquantize && node.type.is_real();
      constants.push_back(&node);
    }
  }
  if (function == AggregatingFunction::percentile && constants[0]->type.is_real()) {
    return rank_with_fraction(constants);
  }
  std::vector<Word> parameters;
  for (const Node* node : constants) {
    const bool is_bound = is_real && function == AggregatingFunction::lquantize;
    parameters.push_back((is_bound ? to_real(*node, double_) : *node).value);
  }
  return parameters;
}

}  // namespace dtq
