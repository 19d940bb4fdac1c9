#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/checker.h"
#include "compiler/check/reserved_names.h"
#include "compiler/source/limits.h"

namespace dtq {
namespace {

// The spelling under which the type table knows `long unsigned int` and its kin. Anything that is
// no type comes out as something that the table does not know.
std::string canonical_spelling(std::vector<std::string> words) {
  const auto take = [&](const char* word) { return std::erase(words, word); };
  const std::size_t signs = take("signed");
  const std::size_t unsigneds = take("unsigned");
  const std::size_t shorts = take("short");
  const std::size_t longs = take("long");
  if (signs + unsigneds > 1 || words.size() > 1) {
    return {};
  }
  const std::string base = words.empty() ? "int" : words[0];
  std::vector<std::string> parts(unsigneds, "unsigned");
  parts.insert(parts.end(), base == "int" ? 0 : signs, "signed");
  parts.insert(parts.end(), shorts, "short");
  parts.insert(parts.end(), longs, "long");
  if (base != "int" || shorts + longs == 0) {
    parts.push_back(base);
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

std::size_t depth_of(Type type) {
  std::size_t depth = 0;
  for (; type->element; type = type->element) {
    ++depth;
  }
  return depth;
}

}  // namespace

Type Checker::base_type(std::span<const syntax::Specifier> specifiers, const Location& where) {
  std::vector<std::string> words;
  Type tagged;
  for (const syntax::Specifier& specifier : specifiers) {
    const std::string& word = specifier.word.text;
    if (word == "struct" || word == "union" || word == "enum") {
      tagged = tagged_type(specifier);
    } else if (is_storage_class(word) || word == "const" || word == "volatile" ||
               word == "restrict") {
      continue;
    }
    words.push_back(word);
  }
  const Type type = tagged && words.size() == 1 ? tagged : types_->find(canonical_spelling(words));
  if (!type) {
    fail(where, fmt::format("`{}` is not a type", fmt::join(words, " ")),
         tagged ? "is a `;` missing after a `}`?" : "");
  }
  return type;
}

Type Checker::derived_type(Type base, std::span<const syntax::Derivation> derivations) {
  Type type = base;
  for (const syntax::Derivation& derivation : derivations) {
    if (depth_of(type) > limits::bracket_depth) {
      fail(derivation.location, fmt::format("types nest more than {} deep", limits::bracket_depth));
    }
    switch (derivation.kind) {
      case syntax::Derivation::Kind::pointer:
        type = types_->pointer_to(type);
        break;
      case syntax::Derivation::Kind::array:
        type = array_type(type, derivation);
        break;
      case syntax::Derivation::Kind::function:
        check_parameters(derivation);
        type = types_->function_returning(type);
        break;
    }
  }
  return type;
}

Type Checker::array_type(Type element, const syntax::Derivation& array) {
  if (!array.parameters.empty() || array.is_variadic) {
    fail(array.location, "only a variable can be an associative array");
  }
  if (element->size == 0) {
    fail(array.location,
         fmt::format("an array cannot hold `{}`, which has no size", element.name()));
  }
  if (!array.length) {
    return types_->array_of(element, 0);
  }
  const Word length = constant_value(*array.length, "an array's length");
  if (length < 0) {
    fail(array.length->location, "an array's length cannot be negative");
  }
  // Larger types are allowed than variables, since a header may describe what D never holds.
  if (static_cast<std::uint64_t>(length) > (std::uint64_t{1} << 32) / element->size) {
    fail(array.length->location, "this array is larger than 4 GB");
  }
  return types_->array_of(element, length);
}

void Checker::check_parameters(const syntax::Derivation& function) {
  for (const syntax::TypeName& parameter : function.parameters) {
    const bool is_alone = function.parameters.size() == 1 && !function.is_variadic;
    if (declared_type(parameter).is(TypeKind::nothing) &&
        (!is_alone || parameter.declarator.name)) {
      fail(parameter.location, "`void` can only be the whole of a parameter list");
    }
  }
}

Type Checker::declared_type(const syntax::TypeName& name) {
  for (const syntax::Specifier& specifier : name.specifiers) {
    if (is_storage_class(specifier.word.text) && specifier.word.text != "register") {
      fail(specifier.word.location, fmt::format("`{}` has no meaning here", specifier.word.text));
    }
  }
  return derived_type(base_type(name.specifiers, name.location), name.declarator.derivations);
}

Type Checker::abstract_type(const syntax::TypeName& name) {
  if (name.declarator.name) {
    fail(name.declarator.name->location,
         fmt::format("`{}` is not part of a type", name.declarator.name->text));
  }
  return declared_type(name);
}

}  // namespace dtq
