#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/check/checker.h"
#include "compiler/check/reserved_names.h"
#include "compiler/source/limits.h"

namespace dtq {
namespace {

// The one storage class among the specifiers, or "".
std::string storage_class(std::span<const syntax::Specifier> specifiers) {
  std::string found;
  for (const syntax::Specifier& specifier : specifiers) {
    const syntax::Name& word = specifier.word;
    if (!is_storage_class(word.text)) {
      continue;
    }
    if (word.text == "auto" || word.text == "register" || word.text == "static") {
      fail(word.location, fmt::format("D has no `{}` variables", word.text),
           "a variable is global, `self` (one for each thread) or `this` (one for each firing)");
    }
    if (!found.empty()) {
      fail(word.location, fmt::format("this is already declared `{}`", found));
    }
    found = word.text;
  }
  return found;
}

bool is_associative(const syntax::Declarator& declarator) {
  if (declarator.derivations.empty()) {
    return false;
  }
  const syntax::Derivation& last = declarator.derivations.back();
  return last.kind == syntax::Derivation::Kind::array &&
         (!last.parameters.empty() || last.is_variadic);
}

bool is_same_declaration(const tree::Variable& left, const tree::Variable& right) {
  return are_compatible(left.type, right.type) &&
         std::ranges::equal(left.keys, right.keys, are_compatible);
}

}  // namespace

void Checker::check_item(const syntax::Declaration& declaration) {
  const std::string storage = storage_class(declaration.specifiers);
  const Type base = base_type(declaration.specifiers, declaration.location);
  if (declaration.declarators.empty() && !base.is(TypeKind::record) && base->enumerators.empty()) {
    fail(declaration.location, "this declares nothing");
  }
  for (const syntax::Declarator& declarator : declaration.declarators) {
    if (!declarator.name) {
      fail(declaration.location, "this declaration lacks a name");
    }
    if (storage == "self" || storage == "this" || (storage.empty() && is_associative(declarator))) {
      const tree::Scope scope = storage == "self" ? tree::Scope::thread : tree::Scope::local;
      declare_variable(declarator, base, storage.empty() ? tree::Scope::global : scope);
      continue;
    }
    const Type type = derived_type(base, declarator.derivations);
    if (storage == "typedef") {
      declare_typedef(*declarator.name, type);
    } else if (storage == "extern" || type.is(TypeKind::function)) {
      // Headers declare functions such as strlen(), which must not hide D's own.
      if (find_builtin(declarator.name->text) == nullptr) {
        symbols_.try_emplace(declarator.name->text, External{});
      }
    } else {
      declare_variable(declarator, base, tree::Scope::global);
    }
  }
}

void Checker::declare_typedef(const syntax::Name& name, Type type) {
  if (symbols_.contains(name.text) || is_builtin_variable(name.text)) {
    fail(name.location, fmt::format("`{}` is already the name of a variable", name.text));
  }
  const bool is_new = unit_->is_bundled_library || own_types_.insert(name.text).second;
  if (!is_new && !are_compatible(types_->find(name.text), type)) {
    fail(name.location, fmt::format("`{}` is already a different type", name.text));
  }
  types_->add_typedef(name.text, type);
}

void Checker::declare_variable(const syntax::Declarator& declarator, Type base, tree::Scope scope) {
  const syntax::Name& name = *declarator.name;
  std::span<const syntax::Derivation> derivations = declarator.derivations;
  tree::Variable variable = {name.text, scope, {}, name.location};
  if (is_associative(declarator)) {
    for (const Parameter& key : key_parameters(derivations.back())) {
      variable.keys.push_back(key.type);
    }
    derivations = derivations.first(derivations.size() - 1);
  }
  variable.type = derived_type(base, derivations);

  constexpr std::array kinds = {Expression::Kind::identifier, Expression::Kind::thread_variable,
                                Expression::Kind::local_variable};
  const std::optional<std::size_t> earlier =
      find_variable({kinds[static_cast<std::size_t>(scope)], name.location, name.text});
  if (!earlier) {
    add_variable(std::move(variable));
  } else if (!is_same_declaration(script_.variables[*earlier], variable)) {
    fail(name.location, fmt::format("`{}` already has the type `{}`", name.text,
                                    script_.variables[*earlier].type.name()));
  }
}

std::vector<Checker::Parameter> Checker::key_parameters(const syntax::Derivation& keys) {
  if (keys.is_variadic || keys.parameters.size() > limits::keys) {
    fail(keys.location, fmt::format("an array has a fixed number of keys, up to {}", limits::keys));
  }
  std::vector<Parameter> result;
  for (const syntax::TypeName& key : keys.parameters) {
    const Type type = declared_type(key);
    if (type->size == 0) {
      fail(key.location, fmt::format("`{}` cannot be a key", type.name()));
    }
    result.push_back({key.declarator.name ? key.declarator.name->text : "",
                      type.is(TypeKind::array) && type.is_text() ? string_ : type});
  }
  return result;
}

void Checker::declare(const syntax::Name& name, const Symbol& symbol) {
  const Builtin* function = find_builtin(name.text);
  if (is_builtin_variable(name.text) || (function != nullptr && !function->is_addition)) {
    fail(name.location, fmt::format("`{}` is built in, and cannot be redefined", name.text),
         "choose another name");
  }
  auto& symbols = bindings_.is_bundled ? bundled_symbols_ : symbols_;
  if (own_types_.contains(name.text) || !symbols.try_emplace(name.text, symbol).second) {
    fail(name.location, fmt::format("`{}` is already declared", name.text));
  }
}

std::size_t Checker::add_variable(tree::Variable variable) {
  if (variable.type->size == 0) {
    fail(variable.location,
         fmt::format("a variable cannot have the type `{}`, which has no size",
                     variable.type.name()),
         variable.type.is(TypeKind::array) ? "give the array a length, or the types of its keys"
                                           : "");
  }
  const std::size_t index = script_.variables.size();
  if (variable.scope == tree::Scope::global) {
    declare({variable.name, variable.location}, VariableId{index});
  } else if (variable.scope == tree::Scope::thread) {
    thread_variables_[variable.name] = index;
  } else if (variable.keys.empty()) {
    local_variables_[variable.name] = index;
  } else {
    fail(variable.location, "a `this->` variable cannot be an associative array",
         "make it global or `self->`");
  }
  script_.variables.push_back(std::move(variable));
  return index;
}

}  // namespace dtq
