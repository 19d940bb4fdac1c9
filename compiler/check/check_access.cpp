// Subscripts, members, pointers and sizes.
#include <fmt/core.h>

#include <utility>

#include "compiler/check/checker.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

using Kind = syntax::Expression::Kind;

// By C's custom, an array of one element or none ends a structure, and may be any length in the
// memory that a pointer leads to.
bool has_known_length(const tree::Node& array) {
  const tree::Node* root = &array;
  while (root->op == tree::Op::member || root->op == tree::Op::subscript) {
    root = root->operands[0];
  }
  return array.type.is(TypeKind::array) &&
         array.type->count > (root->op == tree::Op::dereference ? 1 : 0);
}

bool is_bit_field(const tree::Node& node) {
  return node.op == tree::Op::member && node.member->bit_width > 0;
}

// A pointer of the kernel's is an unsigned field, and what it points to has a longer path.
bool may_lead_on(const tree::Node& node) {
  return node.op == tree::Op::arguments || (node.op == tree::Op::field && node.type.is_integer() &&
                                            !node.is_signed && node.name.starts_with("args"));
}

}  // namespace

const Member& require_member(Type record, const std::string& name, const Location& where) {
  if (record->name == "struct task_struct" && record->size == 0) {
    fail(where, "a thread's structure is in the kernel's memory, which a trace does not hold",
         "use `pid`, `tid`, `ppid`, `execname` or `cpu`, or `curpsinfo` and `curlwpsinfo`");
  }
  if (!record.is(TypeKind::record)) {
    fail(where, fmt::format("`{}` is not a struct or a union", record.name()));
  }
  if (record->size == 0) {
    fail(where, fmt::format("`{}` is not defined", record.name()),
         "dtq knows none of the kernel's types; define it in the script, or include it with -C");
  }
  const Member* member = record->find_member(name);
  if (member == nullptr) {
    std::vector<std::string> names;
    for (const Member& other : record->members) {
      names.push_back(other.name);
    }
    fail(where, fmt::format("`{}` has no member `{}`", record.name(), name),
         did_you_mean(name, names));
  }
  return *member;
}

const tree::Node& Checker::check_subscript(const Expression& expression) {
  const Expression& base = expression.operands[0];
  const Expressions keys = Expressions(expression.operands).subspan(1);
  if (is_name(base) &&
      (base.kind != Kind::identifier || !bindings_.parameters.contains(base.text))) {
    const std::optional<std::size_t> variable = find_variable(base);
    if (variable && !script_.variables[*variable].keys.empty()) {
      return variable_node(*variable, keys, expression.location);
    }
    if (is_undeclared(base) && find_symbol(base.text) == nullptr) {
      refuse_undeclared(base, true);
    }
    const auto* definition = std::get_if<Inline>(find_symbol(base.text));
    if (base.kind == Kind::identifier && definition != nullptr && !definition->parameters.empty()) {
      return expand_inline(*definition, keys, base);
    }
  }

  const Node& container = anything(base);
  if (keys.size() != 1) {
    fail(keys[1].location, "this is not an associative array, so it takes one index");
  }
  if (may_lead_on(container)) {
    const Word index = constant_value(keys[0], "an index into `args`");
    return follow_path(fmt::format("{}[{}]", container.name, index), expression.location);
  }
  const Node& index = value(keys[0]);
  if (!index.type.is_integer()) {
    fail(index.location, fmt::format("an index must be an integer, not `{}`", index.type.name()));
  }
  return index_array(as_value(container), index, expression.location);
}

const tree::Node& Checker::index_array(const Node& array, const Node& index,
                                       const Location& where) {
  if (has_known_length(array)) {
    if (index.is_constant() && static_cast<std::uint64_t>(index.value) >= array.type->count &&
        !is_ruled_out_in_call()) {
      fail(index.location,
           fmt::format("the index must be 0 to {}, not {}", array.type->count - 1, index.value));
    }
    return make({Op::subscript, array.type->element, where, {&array, &index}});
  }
  if (!array.type.is_pointer_or_array() && !array.type.is_string()) {
    fail(array.location, fmt::format("`{}` cannot be indexed", array.type.name()),
         "a name is either a plain variable or an array, as it was first used");
  }
  const Node& pointer = to_pointer(array);
  const Node& offset = scale(index, pointer.type, where);
  return dereference(arithmetic(tree::Arithmetic::add, pointer, offset, pointer.type, false, where),
                     where);
}

const tree::Node& Checker::check_member_access(const Expression& expression) {
  const bool is_arrow = expression.kind == Kind::arrow;
  const Node& base = anything(expression.operands[0]);
  if (may_lead_on(base)) {
    return follow_path(base.name + (is_arrow ? "->" : ".") + expression.text, expression.location);
  }
  const Node& operand = base.op == Op::translation ? base : as_value(base);
  if (is_arrow != operand.type.is(TypeKind::pointer)) {
    const bool is_near_miss = operand.type.is(is_arrow ? TypeKind::record : TypeKind::pointer);
    fail(expression.location,
         fmt::format("`{}` cannot be applied to `{}`", is_arrow ? "->" : ".", operand.type.name()),
         is_near_miss ? fmt::format("use `{}`", is_arrow ? "." : "->") : "");
  }
  if (operand.op == Op::translation) {
    return translate_member(operand, expression.text, expression.location);
  }
  const Member& member = require_member(is_arrow ? operand.type->element : operand.type,
                                        expression.text, expression.location);
  const Node& record = is_arrow ? dereference(operand, expression.location) : operand;
  return make({.op = Op::member,
               .type = member.type,
               .location = expression.location,
               .operands = {&record},
               .member = &member});
}

const tree::Node& Checker::dereference(const Node& pointer, const Location& where) {
  if (pointer.op == Op::translation && pointer.type.is(TypeKind::pointer)) {
    return make({.op = Op::translation,
                 .type = pointer.type->element,
                 .location = where,
                 .operands = pointer.operands,
                 .index = pointer.index});
  }
  if (has_known_length(pointer)) {
    return index_array(pointer, constant(0, int_, where), where);
  }
  const Node& address = to_pointer(as_value(pointer));
  if (!address.type.is(TypeKind::pointer)) {
    fail(where, fmt::format("`{}` is not a pointer", address.type.name()), "cast it to one first");
  }
  const Type target = address.type->element;
  if (target->size == 0) {
    fail(where, fmt::format("`{}` points to something of unknown size", address.type.name()),
         "cast it to another pointer first");
  }
  return make({Op::dereference, target, where, {&address}});
}

const tree::Node& Checker::take_address(const Node& place, const Location& where) {
  if (place.op == Op::variable || place.op == Op::element) {
    fail(where, "a variable of D has no address",
         "a member or an element of one has, and so has memory from alloca()");
  }
  if (place.op != Op::dereference && place.op != Op::member && place.op != Op::subscript) {
    fail(where, "this has no address");
  }
  if (is_bit_field(place)) {
    fail(where, "a bit-field has no address");
  }
  return wrap(Op::address_of, types_->pointer_to(place.type), place);
}

const tree::Node& Checker::check_size_of(const Expression& expression) {
  Type type;
  if (expression.type) {
    type = abstract_type(*expression.type);
  } else if (const Expression& operand = expression.operands[0]; operand.kind == Kind::string) {
    return constant(static_cast<Word>(operand.text.size() + 1), size_, expression.location);
  } else {
    const Node& node = anything(operand);
    if (is_bit_field(node)) {
      fail(operand.location, "a bit-field has no size in bytes");
    }
    type = node.type.nominal();
  }
  if (type->size == 0) {
    fail(expression.location, fmt::format("`{}` has no size", type.name()));
  }
  return constant(static_cast<Word>(type->size), size_, expression.location);
}

const tree::Node& Checker::check_offset_of(const Expression& expression) {
  const Member& member =
      require_member(abstract_type(*expression.type), expression.text, expression.location);
  if (member.bit_width > 0) {
    fail(expression.location, "a bit-field has no offset in bytes");
  }
  return constant(static_cast<Word>(member.offset), size_, expression.location);
}

}  // namespace dtq
