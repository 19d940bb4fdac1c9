#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/check/checker.h"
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
  if (call.kind == Kind::call && call.operands[0].text == "hist") {
    return "did you mean `quantize`?";
  }
  const std::string hint =
      call.kind == Kind::call ? did_you_mean(call.operands[0].text, names) : "";
  return hint.empty() ? "such as count(), sum(x), avg(x), max(x) or quantize(x)" : hint;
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
  const Aggregator aggregator = check_aggregator(*builtin, call, operands);
  std::optional<AggregationSpec>& spec = aggregations_[id].spec;
  if (spec && spec->aggregator != aggregator) {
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

// Adds the value and the weight, where the call has them, to `operands`.
Aggregator Checker::check_aggregator(const Builtin& builtin, const Expression& call,
                                     Nodes& operands) {
  std::vector<Word> constants;
  for (std::size_t i = 1; i < call.operands.size(); ++i) {
    const dtq::Parameter& parameter = builtin.parameters[i - 1];
    const std::string role = fmt::format("the `{}` of {}()", parameter.name, builtin.name);
    if (parameter.takes == Takes::constant) {
      constants.push_back(constant_value(call.operands[i], role));
    } else if (parameter.takes == Takes::value) {
      operands.push_back(&traceable(value(call.operands[i])));
      constants.push_back(operands.back()->type.is_string() ? 1 : 0);
    } else {
      operands.push_back(&value(call.operands[i]));
      if (const Type type = operands.back()->type; !type.is_scalar()) {
        fail(call.operands[i].location,
             fmt::format("{} must be a number, not `{}`", role, type.name()),
             type.is_string() ? fmt::format("{}; or make the string a key", number_hint) : "");
      }
    }
  }
  return at_location(call.location, [&] { return Aggregator(*builtin.aggregates, constants); });
}

}  // namespace dtq
