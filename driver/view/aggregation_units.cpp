// A wrong unit is worse than none, so whatever is multiplied or divided has none.
#include "driver/view/aggregation_units.h"

#include <unordered_map>
#include <vector>

#include "driver/formats/weighed_stacks.h"

namespace dtq::view {
namespace {

using tree::Arithmetic;
using tree::Node;
using tree::Op;

// Zero goes with any of the others. It is also what a variable has until more is known.
enum class Kind : std::uint8_t { zero, moment, duration, other };

Kind either(Kind one, Kind another) {
  if (one == Kind::zero || another == Kind::zero) {
    return std::max(one, another);
  }
  return one == another ? one : Kind::other;
}

Kind result_of(Arithmetic how, Kind left, Kind right) {
  if (how == Arithmetic::subtract && left == Kind::moment) {
    return right == Kind::moment ? Kind::duration : Kind::other;
  }
  const Kind both = either(left, right);
  return how <= Arithmetic::subtract && both != Kind::moment ? both : Kind::other;
}

Kind kind_of_field(std::string_view name) {
  if (name == "vtimestamp") {
    return Kind::moment;
  }
  return name == "args[0]->duration" || name.ends_with("_ns") ? Kind::duration : Kind::other;
}

bool is_variable(const Node& node) {
  return node.op == Op::variable || node.op == Op::element;
}

class Kinds {
 public:
  explicit Kinds(const tree::Script& script) : variables_(script.variables.size()) {
    // A variable changes at most twice, from zero to one kind and then to `other`.
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      nodes_.clear();
      for (const Node& node : script.nodes) {
        if ((node.op == Op::assign || node.op == Op::update) && is_variable(node[0])) {
          Kind& kind = variables_[node[0].index];
          const Kind former = std::exchange(kind, either(kind, of(node)));
          has_changed |= kind != former;
        }
      }
    }
  }

  Kind of(const Node& node) {
    if (!nodes_.contains(&node)) {
      const Kind kind = work_out(node);
      nodes_[&node] = kind;
    }
    return nodes_[&node];
  }

 private:
  Kind work_out(const Node& node) {
    switch (node.op) {
      case Op::constant:
        return node.value == 0 ? Kind::zero : Kind::other;
      case Op::context:
        return static_cast<tree::Context>(node.index) <= tree::Context::walltimestamp ? Kind::moment
                                                                                      : Kind::other;
      case Op::field:
        return kind_of_field(node.name);
      case Op::variable:
      case Op::element:
        return variables_[node.index];
      case Op::retype:
      case Op::narrow:
      case Op::to_real:
      case Op::truncate:
      case Op::witness:
      case Op::assign:
      case Op::sequence:
        return node.operands.empty() ? Kind::other : of(*node.operands.back());
      case Op::conditional:
        return node.operands.size() == 3 ? either(of(node[1]), of(node[2])) : Kind::other;
      case Op::arithmetic:
      case Op::update:
        return combine(node);
      default:
        return Kind::other;
    }
  }

  // A difference waits until both of its variables are known.
  Kind combine(const Node& node) {
    const Kind left = of(node[0]);
    const Kind right = of(node[1]);
    const bool is_early = node.arithmetic == Arithmetic::subtract &&
                          std::min(left, right) == Kind::zero &&
                          std::max(left, right) == Kind::moment;
    return is_early ? Kind::zero : result_of(node.arithmetic, left, right);
  }

  std::vector<Kind> variables_;
  std::unordered_map<const Node*, Kind> nodes_;
};

}  // namespace

AggregationUnits find_units(const tree::Script& script) {
  Kinds kinds(script);
  std::map<std::size_t, Kind> values;
  for (const Node& node : script.nodes) {
    if (node.op != Op::aggregate) {
      continue;
    }
    const AggregationSpec& spec = script.aggregations[node.index];
    if (node.operands.size() > spec.keys.size() &&
        spec.aggregator.function() != AggregatingFunction::distinct) {
      values[node.index] = either(values[node.index], kinds.of(node[spec.keys.size()]));
    }
  }
  AggregationUnits units;
  for (const auto& [index, kind] : values) {
    const std::string name = script.aggregations[index].name.substr(1);
    if (kind == Kind::duration) {
      units[name] = TableResult::Unit::nanoseconds;
    } else if (const auto [unit, scale] = unit_in_name(name); scale == 1) {
      units[name] = unit;
    }
  }
  return units;
}

}  // namespace dtq::view
