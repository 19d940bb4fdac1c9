// Inlines and translators.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/check/checker.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

// Whether evaluating it twice could differ from evaluating it once.
bool has_effects(const tree::Node& node) {
  const bool calls = node.op == tree::Op::call &&
                     (node.builtin->name == "rand" || node.builtin->name == "strtok" ||
                      node.builtin->name == "speculation" || node.builtin->name == "alloca");
  return calls || node.op == tree::Op::assign || node.op == tree::Op::update ||
         std::ranges::any_of(node.operands, [](const auto* part) { return has_effects(*part); });
}

}  // namespace

void Checker::check_item(const syntax::Inline& definition) {
  const syntax::TypeName& declared = definition.declared;
  if (!declared.declarator.name) {
    fail(declared.location, "this inline lacks a name");
  }
  std::span<const syntax::Derivation> derivations = declared.declarator.derivations;
  Inline checked = {.type = {},
                    .parameters = {},
                    .value = &definition.value,
                    .is_bundled = unit_->is_bundled_library};
  if (!derivations.empty() && derivations.back().kind == syntax::Derivation::Kind::array &&
      !derivations.back().parameters.empty()) {
    checked.parameters = key_parameters(derivations.back());
    derivations = derivations.first(derivations.size() - 1);
  }
  checked.type =
      derived_type(declared_type({declared.location, declared.specifiers, {}}), derivations);
  if (checked.type->size == 0) {
    fail(declared.location,
         fmt::format("an inline cannot have the type `{}`", checked.type.name()));
  }

  Bindings bindings = {.is_bundled = checked.is_bundled};
  for (const Parameter& parameter : checked.parameters) {
    bindings.parameters[parameter.name] = &make({Op::compose, parameter.type, declared.location});
  }
  try_definition(definition.value, std::move(bindings), checked.type);
  declare(*declared.declarator.name, checked);
}

void Checker::check_item(const syntax::Translator& definition) {
  const Type output = abstract_type(definition.output);
  if (!output.is(TypeKind::record) || output->size == 0) {
    fail(definition.output.location, "a translator's output must be a defined struct or union");
  }
  if (!definition.input.declarator.name) {
    fail(definition.input.location, "a translator's input needs a name");
  }
  const Parameter input = {definition.input.declarator.name->text, declared_type(definition.input)};
  for (const Translator& earlier : translators_) {
    if (are_compatible(earlier.output, output) && are_compatible(earlier.input.type, input.type)) {
      fail(definition.output.location,
           fmt::format("there is already a translator from `{}` to `{}`", input.type.name(),
                       output.name()));
    }
  }
  for (const syntax::Translator::Member& member : definition.members) {
    const Member& target = require_member(output, member.name.text, member.name.location);
    const Node& stand_in = make({Op::compose, input.type, definition.input.location});
    try_definition(member.value, {{{input.name, &stand_in}}, unit_->is_bundled_library},
                   target.type);
  }
  translators_.push_back({output, input, &definition, unit_->is_bundled_library});
}

// Finds a definition's errors where it stands, whether or not it is ever used. A bundled one has
// none, and must not warn of what the script may never use.
void Checker::try_definition(const Expression& body, Bindings bindings, Type type) {
  if (bindings.is_bundled) {
    return;
  }
  try {
    expand(body, std::move(bindings), type, std::nullopt);
  } catch (const UnknownArguments&) {
    return;  // only a clause can tell what `args` holds
  }
}

const tree::Node& Checker::expand(const Expression& body, Bindings bindings, Type type,
                                  std::optional<Location> use) {
  const Restore outer_bindings(bindings_, std::move(bindings));
  const Restore outer_site(expansion_site_, expansion_site_ ? expansion_site_ : use);
  const Node& node = anything(body);
  if (node.op == Op::translation && are_compatible(node.type, type)) {
    return node;
  }
  const Node& result = as_value(node);
  // Text for an array of char stays a string, and is cut to size only when it is stored.
  const Node* converted =
      convert(result, type.is(TypeKind::array) && type.is_text() ? string_ : type);
  if (converted == nullptr) {
    fail(body.location,
         fmt::format("this is `{}`, but must be `{}`", result.type.name(), type.name()));
  }
  return *converted;
}

const tree::Node& Checker::expand_inline(const Inline& definition, Expressions keys,
                                         const Expression& name) {
  if (keys.size() != definition.parameters.size()) {
    fail(name.location, fmt::format("`{}` takes {}, not {}", name.text,
                                    counted(definition.parameters.size(), "key"), keys.size()));
  }
  Nodes arguments;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    arguments.push_back(
        &convert_key(value(keys[i]), keys[i].location, definition.parameters[i].type, name.text));
  }
  // Otherwise they are simply put in their parameters' places, where they may be constants.
  const bool are_stored =
      std::ranges::any_of(arguments, [](auto* one) { return has_effects(*one); });
  Nodes stores;
  Bindings bindings = {.is_bundled = definition.is_bundled};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    bindings.parameters[definition.parameters[i].name] =
        are_stored ? &evaluated_once(*arguments[i], stores) : arguments[i];
  }
  return after(stores,
               expand(*definition.value, std::move(bindings), definition.type, name.location));
}

const tree::Node& Checker::evaluated_once(const Node& argument, Nodes& stores) {
  if (argument.is_constant()) {
    return argument;
  }
  const Node& copy = hidden_local("argument", argument.type, argument.location);
  note_store(copy, argument, ValueFlow::How::assigned);
  stores.push_back(&make({Op::assign, copy.type, copy.location, {&copy, &argument}}));
  return copy;
}

const tree::Node& Checker::after(const Nodes& stores, const Node& result) {
  if (stores.empty()) {
    return result;
  }
  if (result.op == Op::translation) {
    Node translation = result;
    translation.operands = {&after(stores, result[0])};
    return make(std::move(translation));
  }
  const Node& first = make({Op::sequence, void_, result.location, stores});
  return make({Op::sequence, result.type, result.location, {&first, &result}});
}

const tree::Node& Checker::check_translation(const Expression& expression) {
  const Type wanted = abstract_type(*expression.type);
  const Type output = wanted.is(TypeKind::pointer) ? wanted->element : wanted;
  const Node& input = value(expression.operands[0]);
  // A translator for exactly the input's type goes before one that the input converts to.
  for (const bool is_exact : {true, false}) {
    for (std::size_t i = 0; i < translators_.size(); ++i) {
      const Type accepted = translators_[i].input.type;
      if (!are_compatible(translators_[i].output, output) ||
          (is_exact && !are_compatible(accepted, input.type))) {
        continue;
      }
      if (const Node* converted = convert(input, accepted)) {
        return make({.op = Op::translation,
                     .type = wanted,
                     .location = expression.location,
                     .operands = {converted},
                     .index = i});
      }
    }
  }
  fail(expression.location,
       fmt::format("there is no translator from `{}` to `{}`", input.type.name(), output.name()),
       input.op == Op::context && input.type.is(TypeKind::pointer)
           ? "use `curpsinfo` or `curlwpsinfo`"
           : "");
}

const tree::Node& Checker::translate_member(const Node& translation, const std::string& name,
                                            const Location& where) {
  const Translator& translator = translators_[translation.index];
  const Member& member = require_member(translator.output, name, where);
  const auto& members = translator.syntax->members;
  const auto found =
      std::ranges::find_if(members, [&](const auto& entry) { return entry.name.text == name; });
  if (found == members.end() && translator.is_bundled) {
    return lacking_member(member, where);
  }
  if (found == members.end()) {
    fail(where, fmt::format("the translator to `{}` gives no value for `{}`",
                            translator.output.name(), name));
  }
  Nodes stores;
  const Node& input =
      has_effects(translation[0]) ? evaluated_once(translation[0], stores) : translation[0];
  return after(stores,
               expand(found->value, {{{translator.input.name, &input}}, translator.is_bundled},
                      member.type, where));
}

const tree::Node& Checker::translate_whole(const Node& translation) {
  const Translator& translator = translators_[translation.index];
  if (has_effects(translation[0])) {
    Nodes stores;
    Node settled = translation;
    settled.operands = {&evaluated_once(translation[0], stores)};
    return after(stores, translate_whole(make(std::move(settled))));
  }
  Node whole = {Op::compose, translator.output, translation.location};
  for (const syntax::Translator::Member& entry : translator.syntax->members) {
    const Node& part =
        as_value(translate_member(translation, entry.name.text, translation.location));
    const Member* member = translator.output->find_member(entry.name.text);
    whole.operands.push_back(&make({.op = Op::member,
                                    .type = member->type,
                                    .location = translation.location,
                                    .operands = {&part},
                                    .member = member}));
  }
  return make(std::move(whole));
}

}  // namespace dtq
