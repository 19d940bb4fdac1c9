#include "compiler/check/value_flow.h"

#include <algorithm>
#include <span>

namespace dtq {
namespace {

using tree::Arithmetic;
using tree::Node;
using tree::Op;

bool is_variable(const Node& node) {
  return node.op == Op::variable || node.op == Op::element;
}

bool is_wide(Type type) {
  return type->size == sizeof(Word) && !type->nominal;
}

// The operands whose values come out of a node, or are added or multiplied to give its own.
std::span<const Node* const> contributors(const Node& node) {
  const std::span<const Node* const> all = node.operands;
  switch (node.op) {
    case Op::conditional:
    case Op::sequence:
    case Op::assign:
      return all.subspan(std::min<std::size_t>(1, all.size()));
    case Op::witness:
    case Op::not_null:
    case Op::update:
      return all;
    case Op::arithmetic:
      return node.arithmetic <= Arithmetic::multiply ? all : all.first(0);
    default:
      return {};
  }
}

template <typename Test>
bool any_contributor(const Node& node, Test test) {
  return std::ranges::any_of(contributors(node), [&](const Node* part) { return test(*part); });
}

}  // namespace

bool may_be_negative(const Node& node, const tree::Script& script) {
  if (node.is_constant()) {
    return node.type->is_signed && node.value < 0;
  }
  if (is_variable(node) && script.variables[node.index].sign != tree::Sign::as_typed) {
    return script.variables[node.index].sign == tree::Sign::either;
  }
  if (node.op == Op::arithmetic && node.arithmetic == Arithmetic::subtract) {
    return node.type.is_integer() && (node.type->is_signed || node.type->size == sizeof(Word));
  }
  if (contributors(node).empty()) {
    return node.type->is_signed;
  }
  return any_contributor(node, [&](const Node& part) { return may_be_negative(part, script); });
}

ValueFlow::Places ValueFlow::places_where(
    const std::function<bool(const Store&, const Places&)>& test) const {
  // Each pass follows a value through one more variable. The count keeps a contrived script quick.
  constexpr int most_passes = 32;
  Places found;
  bool has_grown = true;
  for (int pass = 0; pass < most_passes && has_grown; ++pass) {
    has_grown = false;
    for (const Store& store : stores_) {
      if (!found.contains(store.place) && test(store, found)) {
        has_grown = found.insert(store.place).second;
      }
    }
  }
  return found;
}

bool ValueFlow::is_among(const Node& node, const Places& places) const {
  return is_variable(node) && places.contains(script_.variables[node.index].spelling());
}

void ValueFlow::settle_signs() {
  std::map<PlaceName, tree::Sign*> signs;
  for (tree::Variable& variable : script_.variables) {
    if (undeclared_.contains(variable.spelling())) {
      variable.sign = tree::Sign::never_negative;
      signs[variable.spelling()] = &variable.sign;
    }
  }
  negative_ = places_where([&](const Store& store, const Places& /*found*/) {
    const bool is_negative = store.how == How::subtracted || may_be_negative(*store.value, script_);
    if (const auto sign = signs.find(store.place); is_negative && sign != signs.end()) {
      *sign->second = tree::Sign::either;
    }
    return is_negative;
  });
}

// A clock and a length never do, and are of more use as signed numbers.
bool ValueFlow::may_need_top_bit(const Node& node, const Places& such) const {
  if (is_among(node, such)) {
    return true;
  }
  if (!contributors(node).empty()) {
    return any_contributor(node, [&](const Node& part) { return may_need_top_bit(part, such); });
  }
  if (node.type->is_signed || !is_wide(node.type)) {
    return false;
  }
  return node.is_constant() ? node.value < 0
                            : node.op != Op::context && node.op != Op::call && !is_variable(node) &&
                                  node.name != "vtimestamp";
}

WiderTypes ValueFlow::wider_types() const {
  const Places wide = places_where([&](const Store& store, const Places& such) {
    const auto first = undeclared_.find(store.place);
    if (first == undeclared_.end() || is_wide(first->second)) {
      return false;
    }
    const Node& value = *store.value;
    const auto is_widened = [&](const Node& part) { return is_among(part, such); };
    if (store.place.starts_with('@') && value.is_constant() &&
        wrap_to(first->second, value.value) == value.value) {
      return false;  // so that the key's column keeps its width
    }
    if (is_wide(value.type) || is_widened(value) || any_contributor(value, is_widened)) {
      return true;
    }
    // A signed one has room for more already.
    const Type own = first->second;
    const bool fits = value.is_constant() ? wrap_to(own, value.value) == value.value
                                          : !value.type->is_signed && value.type->size <= own->size;
    return !own->is_signed && (store.how != How::assigned || !fits);
  });
  const Places large = places_where([&](const Store& store, const Places& such) {
    return store.how == How::assigned && may_need_top_bit(*store.value, such);
  });
  WiderTypes types;
  for (const PlaceName& place : wide) {
    types[place] = large.contains(place) && !negative_.contains(place) ? "uint64_t" : "int64_t";
  }
  for (const Store& store : stores_) {
    if (store.value->type.is_real() && undeclared_.contains(store.place)) {
      types[store.place] = "double";
    }
  }
  return types;
}

bool ValueFlow::has_field_text(const Node& node, const Places& such) const {
  return node.type.is_string() &&
         (node.op == Op::field || is_among(node, such) ||
          (!is_variable(node) && std::ranges::any_of(node.operands, [&](const Node* part) {
            return has_field_text(*part, such);
          })));
}

std::vector<const Node*> ValueFlow::field_texts(std::vector<const Node*> strings) const {
  if (!strings.empty()) {
    const Places holders = places_where(
        [&](const Store& store, const Places& such) { return has_field_text(*store.value, such); });
    std::erase_if(strings, [&](const Node* node) { return !has_field_text(*node, holders); });
  }
  return strings;
}

}  // namespace dtq
