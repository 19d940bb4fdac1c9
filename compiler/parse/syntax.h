// A script as it was written: the parser's result, free of ANTLR's types and of any meaning.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/source/source_file.h"

namespace dtq::syntax {

struct TypeName;

struct Name {
  std::string text;
  Location location;
};

struct Expression {
  enum class Kind : std::uint8_t {
    integer,          // text: as written
    real,             // the same
    character,        // text: the bytes
    string,           // text: the bytes
    identifier,       // text
    aggregation,      // text: with its @
    thread_variable,  // text: without self->
    local_variable,   // text: without this->
    subscript,        // operands: the base, then the keys
    call,             // operands: the function, then the arguments
    dot,              // operands: the base; text: the member
    arrow,            // the same
    prefix,           // text: the operator, sizeof and stringof included
    postfix,          // text: the operator
    binary,           // text: the operator, the comma included
    assignment,       // text: = or an operator such as +=
    conditional,      // operands: the condition and both values
    cast,             // type, and one operand
    translation,      // type, and one operand
    size_of_type,     // type
    offset_of,        // type; text: the member
  };

  Kind kind;
  Location location;
  std::string text = {};
  std::vector<Expression> operands = {};
  std::shared_ptr<const TypeName> type = {};
  // Of a string: its bytes if it is given as a pattern.
  std::string as_pattern = {};
};

struct Statement {
  enum class Kind : std::uint8_t { expression, choice, loop, result, local };

  Kind kind;
  // The condition of an `if`. For a loop, a subscript: what it runs over, then its variables.
  Expression expression;
  // Also the body of a loop.
  std::vector<Statement> then_branch = {};
  std::vector<Statement> else_branch = {};
  // A `return` or a local's declaration may lack one. The expression then only gives its place.
  bool has_value = true;
  std::shared_ptr<const TypeName> declared = {};
};

struct Clause {
  std::vector<Name> descriptions;
  std::optional<Expression> predicate;
  std::vector<Statement> statements;
  bool has_braces = false;
};

// One step from a base type to the declared type.
struct Derivation {
  enum class Kind : std::uint8_t { pointer, array, function };

  Kind kind;
  Location location;
  std::optional<Expression> length = {};
  // Of a function, or the keys of an associative array.
  std::vector<TypeName> parameters;
  bool is_variadic = false;
};

struct Declarator {
  std::optional<Name> name = {};
  // In the order in which they apply to the base type.
  std::vector<Derivation> derivations = {};
  std::optional<Expression> bit_width = {};
};

struct Declaration;

struct Enumerator {
  Name name;
  std::optional<Expression> value;
};

// A keyword or a type's name; after `struct`, `union` or `enum`, also a tag, a body or both.
struct Specifier {
  Name word;
  std::optional<Name> tag = {};
  std::vector<Declaration> members;
  std::vector<Enumerator> enumerators = {};
};

struct Declaration {
  Location location;
  std::vector<Specifier> specifiers;
  std::vector<Declarator> declarators;
};

// A type, with a name where one is being declared: a parameter, an inline or a translator's input.
struct TypeName {
  Location location;
  std::vector<Specifier> specifiers;
  Declarator declarator;
};

struct Inline {
  TypeName declared;
  Expression value;
};

struct Translator {
  struct Member {
    Name name;
    Expression value;
  };

  TypeName output;
  TypeName input;
  std::vector<Member> members;
};

struct Function {
  // Its last derivation has the parameters.
  TypeName declared;
  std::vector<Statement> statements;
};

using Item = std::variant<Clause, Declaration, Function, Inline, Translator>;

struct Script {
  std::unique_ptr<const SourceFile> file;
  std::vector<Item> items = {};
  // The names that `#pragma D attributes` and `#pragma D binding` speak of.
  std::vector<Name> annotated = {};
};

}  // namespace dtq::syntax
