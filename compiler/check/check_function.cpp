// Functions, `return` and locals.
//
// A call is replaced by the function's body, which is checked afresh against the caller's probes.
// `return` sets a flag that skips the statements after it. So the later stages meet no calls, and
// whatever they can tell of a clause they can tell as well with a function in it.

#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/checker.h"
#include "compiler/check/reserved_names.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

using syntax::Statement;
using Statements = std::span<const Statement>;

const syntax::Name& name_of(const syntax::Function& function) {
  return *function.declared.declarator.name;
}

bool always_returns(Statements statements) {
  return std::ranges::any_of(statements, [](const Statement& statement) {
    return statement.kind == Statement::Kind::result ||
           (statement.kind == Statement::Kind::choice && always_returns(statement.then_branch) &&
            always_returns(statement.else_branch));
  });
}

bool may_assign(const syntax::Expression& expression, const std::string& name) {
  const bool assigns = expression.kind == syntax::Expression::Kind::assignment ||
                       expression.text == "++" || expression.text == "--";
  return std::ranges::any_of(expression.operands, [&](const syntax::Expression& operand) {
    return (assigns && &operand == expression.operands.data() && operand.text == name) ||
           may_assign(operand, name);
  });
}

bool may_assign(Statements statements, const std::string& name) {
  return std::ranges::any_of(statements, [&](const Statement& statement) {
    const auto& operands = statement.expression.operands;
    const bool is_loop_variable = statement.kind == Statement::Kind::loop &&
                                  std::ranges::count(operands, name, &syntax::Expression::text) > 0;
    return is_loop_variable || may_assign(statement.expression, name) ||
           may_assign(statement.then_branch, name) || may_assign(statement.else_branch, name);
  });
}

// What is left of some statements once blocks, and those that do nothing, are taken away.
void flatten(const tree::Node& node, const std::map<const tree::Node*, const tree::Node*>& returns,
             std::vector<const tree::Node*>& statements) {
  if (node.op != tree::Op::sequence || !node.type.is(TypeKind::nothing) ||
      returns.contains(&node)) {
    statements.push_back(&node);
    return;
  }
  for (const tree::Node* part : node.operands) {
    flatten(*part, returns, statements);
  }
}

}  // namespace

// A function can be called above its definition.
void Checker::declare_function(const syntax::Function& definition) {
  const syntax::Declarator& declarator = definition.declared.declarator;
  if (!declarator.name || declarator.derivations.empty() ||
      declarator.derivations.back().kind != syntax::Derivation::Kind::function ||
      declarator.derivations.back().is_variadic) {
    fail(definition.declared.location, "a function needs a name and a list of its parameters",
         "as in `function int64_t twice(int64_t x) { return 2 * x; }`");
  }
  declare(*declarator.name, Function{&definition, unit_->is_bundled_library});
}

const Checker::Function* Checker::find_function(const Expression& name) const {
  if (const auto* function = std::get_if<Function>(find_symbol(name.text))) {
    return function;
  }
  // A script's variable may have the name of a bundled function.
  const auto bundled = bundled_symbols_.find(name.text);
  return bundled == bundled_symbols_.end() ? nullptr : std::get_if<Function>(&bundled->second);
}

// They are checked for their errors alone, and leave no action or aggregation behind.
void Checker::try_uncalled_functions() {
  const Restore actions(script_.actions, script_.actions);
  const Restore aggregations(aggregations_, aggregations_);
  const Restore deferred(deferred_, {});
  const Restore has_dropped(has_dropped_statement_, false);
  for (const auto& [name, symbol] : std::map(symbols_)) {
    const auto* function = std::get_if<Function>(&symbol);
    if (function == nullptr || called_functions_.contains(function->syntax)) {
      continue;
    }
    clause_ = {.is_dead = true, .is_trial = true};
    has_dropped_statement_ = false;
    const Location& where = name_of(*function->syntax).location;
    Nodes stand_ins;
    for (const Parameter& parameter : parameters_of(*function)) {
      stand_ins.push_back(&make({Op::compose, parameter.type, where}));
    }
    expand_function(*function, stand_ins, where);
  }
}

// What is wrong for a variable may be right for the constant that a caller would give.
bool Checker::passes_on_parameter(const Expression& expression) const {
  return std::ranges::any_of(expression.operands, [&](const Expression& operand) {
    return (expression.kind == Expression::Kind::call &&
            operand.kind == Expression::Kind::identifier &&
            bindings_.parameters.contains(operand.text)) ||
           passes_on_parameter(operand);
  });
}

std::vector<Checker::Parameter> Checker::parameters_of(const Function& function) {
  const syntax::Derivation& list = function.syntax->declared.declarator.derivations.back();
  check_parameters(list);
  std::vector<Parameter> parameters;
  for (const syntax::TypeName& parameter : list.parameters) {
    const Type type = declared_type(parameter);
    if (type.is(TypeKind::nothing)) {
      break;
    }
    const std::optional<syntax::Name>& name = parameter.declarator.name;
    if (!name || std::ranges::count(parameters, name->text, &Parameter::name) != 0) {
      fail(parameter.location, "each parameter needs a name of its own");
    }
    // As in C.
    parameters.push_back(
        {name->text, type.is(TypeKind::array) ? types_->pointer_to(type->element) : type});
  }
  return parameters;
}

const tree::Node& Checker::call_function(const Function& function, const Expression& call) {
  const std::string& name = name_of(*function.syntax).text;
  for (const Call* active = call_; active != nullptr; active = active->outer) {
    if (active->function == function.syntax) {
      fail(call.location,
           fmt::format("{}() cannot call itself, even through another function", name),
           "D has no recursion, so that every clause ends");
    }
  }
  const std::vector<Parameter> parameters = parameters_of(function);
  if (call.operands.size() - 1 != parameters.size()) {
    fail(call.location,
         fmt::format("{}() takes {}, not {}", name, counted(parameters.size(), "argument"),
                     call.operands.size() - 1),
         function.syntax->declared.location.text());
  }
  Nodes arguments;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Node& given = value(call.operands[i + 1]);
    arguments.push_back(convert(given, parameters[i].type));
    if (arguments.back() == nullptr) {
      fail(call.operands[i + 1].location,
           fmt::format("the `{}` of {}() must be `{}`, not `{}`", parameters[i].name, name,
                       parameters[i].type.name(), given.type.name()),
           function.syntax->declared.location.text());
    }
  }
  try {
    return expand_function(function, arguments, call.location);
  } catch (const CompileError& error) {
    if (call_ != nullptr) {
      throw;
    }
    const SourceFile::Position at = call.location.file->position(call.location.offset);
    throw CompileError(fmt::format("{}\n      = through the call of {}() at {}:{}:{}", error.what(),
                                   name, at.file, at.line, at.column));
  }
}

const tree::Node& Checker::expand_function(const Function& function, const Nodes& arguments,
                                           const Location& where) {
  const syntax::Function& definition = *function.syntax;
  called_functions_.insert(&definition);
  const std::vector<Parameter> parameters = parameters_of(function);
  Bindings bindings = {.is_bundled = function.is_bundled};
  Nodes stores;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const auto& [name, type] = parameters[i];
    // A constant stays one, so that it can be a format or rule out a branch.
    const bool is_constant = arguments[i]->is_constant() || arguments[i]->op == Op::literal;
    if (is_constant && !may_assign(definition.statements, name)) {
      bindings.parameters[name] = arguments[i];
    } else {
      stores.push_back(&bind_local(name, type, *arguments[i], bindings));
    }
  }
  const std::span<const syntax::Derivation> derivations =
      definition.declared.declarator.derivations;
  const Type type = derived_type(
      declared_type({definition.declared.location, definition.declared.specifiers, {}}),
      derivations.first(derivations.size() - 1));
  if (!type.is(TypeKind::nothing) && !always_returns(definition.statements)) {
    fail(name_of(definition).location,
         fmt::format("{}() can reach its end without a `return`", name_of(definition).text),
         "a function that gives nothing has the type `void`");
  }
  Call call = {&definition, call_, type};
  const Restore outer_call(call_, &call);
  const Restore outer_bindings(bindings_, std::move(bindings));
  const Restore outer_returned(clause_.returned, Returned::no);
  const Restore outer_site(expansion_site_, expansion_site_ || !function.is_bundled
                                                ? expansion_site_
                                                : std::optional(where));
  const Node& result = check_body(call, where);
  if (stores.empty() && result.operands.empty()) {
    return used_at(where, result);
  }
  return make({Op::sequence, type, where, {&make({Op::sequence, void_, where, stores}), &result}});
}

// An error in the use of a leaf is then shown there, and not where it got its value.
const tree::Node& Checker::used_at(const Location& where, Node leaf) {
  leaf.location = where;
  return make(std::move(leaf));
}

const tree::Node& Checker::check_body(Call& call, const Location& where) {
  const bool has_result = !call.type.is(TypeKind::nothing);
  call.result = has_result ? &hidden_local("result", call.type, where) : nullptr;
  call.has_returned = &hidden_local("returned", int_, where);
  const Node& body = check_statements(call.function->statements, where);
  Nodes statements;
  flatten(body, call.returns, statements);
  if (has_result && statements.size() == 1 && call.returns.contains(statements[0])) {
    return *call.returns.at(statements[0]);
  }
  const Node& start =
      make({Op::assign, int_, where, {call.has_returned, &constant(0, int_, where)}});
  const Node& all = make({Op::sequence, void_, where, {&start, &body}});
  return has_result ? make({Op::sequence, call.type, where, {&all, call.result}}) : all;
}

const tree::Node& Checker::check_return(const syntax::Statement& statement) {
  const Location& where = statement.expression.location;
  const std::string& name = name_of(*call_->function).text;
  if (statement.has_value != (call_->result != nullptr)) {
    fail(where, statement.has_value
                    ? fmt::format("{}() is `void`, so it returns nothing", name)
                    : fmt::format("{}() must return `{}`", name, call_->type.name()));
  }
  Node stores = {Op::sequence, void_, where};
  const Node* result = nullptr;
  if (statement.has_value) {
    const Node& given = value(statement.expression);
    result = convert(given, call_->type);
    if (result == nullptr) {
      fail(where, fmt::format("{}() must return `{}`, not `{}`", name, call_->type.name(),
                              given.type.name()));
    }
    note_store(*call_->result, given, ValueFlow::How::assigned);
    stores.operands.push_back(&make({Op::assign, call_->type, where, {call_->result, result}}));
  }
  stores.operands.push_back(
      &make({Op::assign, int_, where, {call_->has_returned, &constant(1, int_, where)}}));
  clause_.returned = Returned::yes;
  return *call_->returns.emplace(&make(std::move(stores)), result).first->first;
}

const tree::Node& Checker::unless_returned(const Node& statement) {
  const Location& where = statement.location;
  const Node& nothing = make({Op::sequence, void_, where});
  return make({Op::conditional,
               void_,
               where,
               {call_->has_returned, &nothing, &wrap(Op::sequence, void_, statement)}});
}

const tree::Node& Checker::check_local(const syntax::Statement& statement) {
  const syntax::TypeName& declared = *statement.declared;
  if (call_ == nullptr) {
    fail(declared.location, "a clause cannot declare a variable; only a function can",
         "write `this->name = ...;`, which needs no declaration, or declare it above the clause");
  }
  for (const syntax::Specifier& specifier : declared.specifiers) {
    if (is_storage_class(specifier.word.text)) {
      fail(specifier.word.location,
           fmt::format("a `{}` declaration stands outside functions",
                       specifier.word.text),
           "a local has only a type, as in `int64_t total = 0;`");
    }
  }
  const Type type = declared_type(declared);
  if (!declared.declarator.name) {
    fail(declared.location, "this declaration lacks a name");
  }
  const Node& given = statement.has_value   ? value(statement.expression)
                      : type.is_composite() ? make({Op::compose, type, declared.location})
                      : type.is_string()    ? wrap(Op::retype, type, literal("", declared.location))
                                            : constant(0, int_, declared.location);
  const Node* content = convert(given, type);
  if (content == nullptr) {
    fail(declared.location,
         fmt::format("`{}` cannot be assigned to `{}`", given.type.name(), type.name()));
  }
  return bind_local(declared.declarator.name->text, type, *content, bindings_);
}

// Gives the assignment of its first value.
const tree::Node& Checker::bind_local(const std::string& name, Type type, const Node& content,
                                      Bindings& bindings) {
  const Node& local = hidden_local(name, type, content.location);
  bindings.parameters[name] = &local;
  bindings.locals.insert(name);
  note_store(local, content, ValueFlow::How::assigned);
  return make({Op::assign, type, content.location, {&local, &content}});
}

}  // namespace dtq
