#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/check/checker.h"
#include "compiler/check/reserved_names.h"
#include "compiler/source/limits.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/arch/linux_constants.h"

namespace dtq {

using Kind = syntax::Expression::Kind;

std::string spelling_of(const syntax::Expression& name) {
  return tree::Variable{name.text, scope_of(name), {}, {}}.spelling();
}

tree::Scope scope_of(const syntax::Expression& name) {
  if (name.kind == Kind::identifier) {
    return tree::Scope::global;
  }
  return name.kind == Kind::thread_variable ? tree::Scope::thread : tree::Scope::local;
}

bool is_name(const syntax::Expression& expression) {
  return expression.kind == Kind::identifier || expression.kind == Kind::thread_variable ||
         expression.kind == Kind::local_variable;
}

void refuse_if_unavailable(const std::string& name, const Location& where) {
  if (const std::optional<Unavailable> unavailable = find_unavailable(name)) {
    const std::string subject =
        name.find('`') == std::string::npos ? "`" + name + "`" : "this symbol";
    fail(where, fmt::format("{} {}", subject, unavailable->cause), unavailable->alternative);
  }
}

const Checker::Symbol* Checker::find_symbol(const std::string& name) const {
  if (const auto own = symbols_.find(name); own != symbols_.end() && !bindings_.is_bundled) {
    return &own->second;
  }
  const auto bundled = bundled_symbols_.find(name);
  return bundled == bundled_symbols_.end() ? nullptr : &bundled->second;
}

const Builtin* Checker::find_builtin(std::string_view name) const {
  const auto found = std::ranges::find(environment_.builtins, name, &Builtin::name);
  return found == environment_.builtins.end() ? nullptr : &*found;
}

std::optional<std::size_t> Checker::find_variable(const Expression& name) const {
  if (name.kind == Kind::identifier) {
    const auto* variable = bindings_.parameters.contains(name.text)
                               ? nullptr
                               : std::get_if<VariableId>(find_symbol(name.text));
    return variable != nullptr ? std::optional(variable->index) : std::nullopt;
  }
  const auto& scope = name.kind == Kind::thread_variable ? thread_variables_ : local_variables_;
  const auto found = scope.find(name.text);
  return found == scope.end() ? std::nullopt : std::optional(found->second);
}

// Whether assigning to the name would declare it.
bool Checker::is_undeclared(const Expression& name) const {
  if (name.kind != Kind::identifier) {
    return is_name(name) && !find_variable(name);
  }
  return (bindings_.is_bundled || !symbols_.contains(name.text)) && !find_variable(name) &&
         !is_builtin_variable(name.text) && !bindings_.parameters.contains(name.text) &&
         name.text.find('`') == std::string::npos;
}

const tree::Node& Checker::check_name(const Expression& expression) {
  if (const std::optional<std::size_t> variable = find_variable(expression)) {
    return variable_node(*variable, {}, expression.location);
  }
  if (expression.kind != Kind::identifier) {
    refuse_undeclared(expression);
  }
  if (const auto bound = bindings_.parameters.find(expression.text);
      bound != bindings_.parameters.end()) {
    const Node& argument = *bound->second;
    const bool is_leaf = argument.operands.empty() && argument.op != Op::arguments;
    return is_leaf && call_ != nullptr ? used_at(expression.location, argument) : argument;
  }
  const Symbol* symbol = find_symbol(expression.text);
  if (const auto* definition = std::get_if<Inline>(symbol)) {
    return expand_inline(*definition, {}, expression);
  }
  if (const auto* enumerator = std::get_if<Enumerator>(symbol)) {
    return constant(enumerator->value, int_, expression.location);
  }
  if (const Node* builtin = builtin_variable(expression)) {
    return *builtin;
  }
  if (const std::optional<Word> number = find_linux_constant(
          expression.text, environment_.trace ? environment_.trace->architecture : "")) {
    return constant(*number, std::in_range<int>(*number) ? int_ : long_, expression.location);
  }
  refuse_undeclared(expression);
}

const tree::Node* Checker::builtin_variable(const Expression& name) {
  if (name.text == "NULL") {
    // row() tells it from a 0 by its name.
    return &make({.op = Op::constant, .type = int_, .location = name.location, .name = "NULL"});
  }
  if (name.text == "inputname") {
    if (!environment_.input_name) {
      fail(name.location, "`inputname` needs one trace or a command",
           "with --each, the script runs on each of several traces by itself");
    }
    Node text = literal(*environment_.input_name, name.location);
    text.is_from_outside = true;
    return &make(std::move(text));
  }
  // Like `inputname`, it gives way to a variable of the script's own.
  if (name.text == "cgroup") {
    return &make({.op = Op::field,
                  .type = (*types_)["string"],
                  .location = name.location,
                  .name = name.text});
  }
  if (name.text == "args") {
    return &make({.op = Op::arguments, .type = void_, .location = name.location, .name = "args"});
  }
  if (const Node* derived = stack_variable(name)) {
    return derived;
  }
  const auto found = std::ranges::find(builtin_variables(), name.text, &BuiltinVariable::name);
  if (found == builtin_variables().end()) {
    return nullptr;
  }
  if (name.text == "vtimestamp") {
    discover_field(name.text, name.location);
  } else if (name.text == "id" || name.text == "epid") {
    discover_calls();  // so that a call has the same one in every log
  }
  return &make({.op = found->context ? Op::context : Op::field,
                .type = (*types_)[found->type],
                .location = name.location,
                .index = static_cast<std::size_t>(found->context.value_or(tree::Context{})),
                .name = name.text});
}

const tree::Node& Checker::variable_node(std::size_t index, Expressions keys,
                                         const Location& where) {
  // A copy: checking the keys may declare more variables.
  const tree::Variable variable = script_.variables[index];
  return make({.op = variable.keys.empty() ? Op::variable : Op::element,
               .type = variable.type,
               .location = where,
               .operands = check_keys(keys, variable.keys, variable.spelling(), where),
               .index = index});
}

Checker::Nodes Checker::check_keys(Expressions keys, std::span<const Type> types,
                                   std::string_view owner, const Location& where) {
  if (keys.size() != types.size()) {
    fail(where, fmt::format("`{}` has {} elsewhere, but {} here", owner,
                            counted(types.size(), "key"), keys.size()));
  }
  Nodes words;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Node& given = value(keys[i]);
    flow_.note_store(fmt::format("{} {}", owner, i), given);
    const Node& key = convert_key(given, keys[i].location, types[i], owner);
    const Op exact = key.type.is_real() ? Op::as_key : Op::narrow;
    words.push_back(key.type.is_number() ? &wrap(exact, key.type, key) : &traceable(key));
  }
  return words;
}

const tree::Node& Checker::convert_key(const Node& given, const Location& where, Type type,
                                       std::string_view owner) {
  const Node* converted = convert(given, type);
  if (converted == nullptr || (given.type.is_stack() && !type.is_stack())) {
    fail(where, fmt::format("this key of `{}` is `{}` elsewhere, but `{}` here", owner, type.name(),
                            given.type.name()));
  }
  return *converted;
}

Type Checker::inferred_type(const PlaceName& place, Type first) {
  if (!first.is_integer()) {
    return first.is_real() ? double_ : first;
  }
  const auto wider = wider_types_.find(place);
  const Type type = wider != wider_types_.end() ? types_->find(wider->second) : first;
  flow_.note_undeclared(place, type);
  return type->is_signed ? types_->with_room(type) : type;
}

std::vector<Type> Checker::key_types(Expressions keys, std::string_view owner) {
  if (keys.size() > limits::keys) {
    fail(keys[limits::keys].location, fmt::format("there can be at most {} keys", limits::keys));
  }
  std::vector<Type> types;
  for (const Expression& key : keys) {
    const Type type = value(key).type;
    types.push_back(type.is(TypeKind::array) && type.is_text()
                        ? string_
                        : inferred_type(fmt::format("{} {}", owner, types.size()), type));
  }
  return types;
}

void Checker::refuse_undeclared(const Expression& name, bool has_keys) const {
  if (clause_.is_dead && has_dropped_statement_) {
    throw UnknownArguments();
  }
  const std::string spelling = spelling_of(name);
  if (name.kind == Kind::identifier) {
    refuse_if_unavailable(name.text, name.location);
    if (name.location.text().starts_with('$')) {
      fail(name.location, fmt::format("this expands to `{}`, which is no variable", name.text),
           fmt::format("write `${}` for a string", name.location.text()));
    }
    if (std::get_if<External>(find_symbol(name.text)) != nullptr) {
      fail(name.location, fmt::format("`{}` is external, and a trace does not hold it", name.text));
    }
    const std::string hint = respelling_hint(name.text, clause_.signatures);
    if (std::ranges::count(script_.variables, name.text, &tree::Variable::name) == 0 &&
        !hint.empty()) {
      fail(name.location, fmt::format("there is no variable `{}`", name.text), hint);
    }
    if (find_builtin(name.text) != nullptr || functions_.contains(name.text)) {
      fail(name.location, fmt::format("`{}` is a function", name.text),
           fmt::format("call it: `{}(...)`", name.text));
    }
  }
  std::vector<std::string> known;
  for (const tree::Variable& variable : script_.variables) {
    if (variable.name == name.text) {
      fail(name.location, fmt::format("`{}` has not been assigned or declared", spelling),
           fmt::format("did you mean `{}`?", variable.spelling()));
    }
    if (!variable.is_temporary) {
      known.push_back(variable.spelling());
    }
  }
  for (const BuiltinVariable& variable : builtin_variables()) {
    known.emplace_back(variable.name);
  }
  for (const auto& entry : symbols_) {
    known.push_back(entry.first);
  }
  for (const auto& entry : bindings_.parameters) {
    known.push_back(entry.first);
  }
  // Every `self->` name is near every other by its prefix alone, so that must not count.
  const std::string prefix = spelling.substr(0, spelling.size() - name.text.size());
  std::erase_if(known, [&](const std::string& other) { return !other.starts_with(prefix); });
  for (std::string& other : known) {
    other.erase(0, prefix.size());
  }
  const std::optional<std::string> closest = closest_name(name.text, known);
  std::string hint = "a variable must be assigned or declared above the place where it is read";
  if (closest) {
    hint = fmt::format("did you mean `{}{}`?", prefix, *closest);
  } else if (has_keys) {
    hint = fmt::format(
        "declare it above the clause with its key's type, as in `{}int64_t {}[string];`",
        name.kind == Kind::thread_variable ? "self " : "", name.text);
  }
  fail(name.location, fmt::format("`{}` has not been assigned or declared", spelling), hint);
}

}  // namespace dtq
