#include "compiler/parse/syntax_builder.h"

#include <fmt/core.h>

#include <utility>

#include "compiler/parse/literals.h"
#include "compiler/source/diagnostic.h"
#include "compiler/source/limits.h"

namespace dtq {
namespace {

using namespace syntax;
using P = grammar::DParser;
using Kind = Expression::Kind;

class SyntaxBuilder {
 public:
  explicit SyntaxBuilder(std::span<const Token> tokens) : tokens_(tokens) {}

  std::optional<Item> item(P::ItemContext& node) {
    if (node.clause() != nullptr) {
      return clause(*node.clause());
    }
    if (node.declaration() != nullptr) {
      return declaration(*node.declaration());
    }
    if (P::FunctionDefinitionContext* definition = node.functionDefinition()) {
      Function function = {type_name(*definition->typeName()), {}};
      add_block(*definition->block(), function.statements);
      return function;
    }
    if (P::InlineDefinitionContext* definition = node.inlineDefinition()) {
      return Inline{type_name(*definition->typeName()), operand(*definition->operand())};
    }
    if (node.translatorDefinition() != nullptr) {
      return translator(*node.translatorDefinition());
    }
    return std::nullopt;
  }

 private:
  const Token& token(const antlr4::Token* raw) const { return tokens_[raw->getTokenIndex()]; }
  Name name(const antlr4::Token* raw) const { return {token(raw).text, token(raw).location}; }
  Location location(const antlr4::ParserRuleContext& node) const {
    return token(node.start).location.through(token(node.stop).location);
  }

  // The parser builds `1 + 1 + ...` in a loop, so only here does its depth show.
  void descend(const antlr4::ParserRuleContext& node, std::size_t levels) {
    depth_ += levels;
    if (depth_ > limits::tree_depth) {
      fail(location(node), fmt::format("this goes more than {} operators deep", limits::tree_depth),
           "split it into several statements");
    }
  }

  Clause clause(P::ClauseContext& node) {
    Clause result;
    result.has_braces = node.block() != nullptr;
    for (antlr4::tree::TerminalNode* description : node.DESCRIPTION()) {
      result.descriptions.push_back(name(description->getSymbol()));
    }
    if (node.expression() != nullptr) {
      result.predicate = expression(*node.expression());
    }
    if (node.block() != nullptr) {
      add_block(*node.block(), result.statements);
    }
    return result;
  }

  void add_block(P::BlockContext& node, std::vector<Statement>& out) {
    for (P::StatementContext* statement : node.statement()) {
      add_statement(*statement, out);
    }
  }

  void add_statement(P::StatementContext& node, std::vector<Statement>& out) {
    for (P::LocalContext* variable : node.local()) {
      out.push_back(local(node, *variable));
    }
    if (node.RETURN() != nullptr) {
      out.push_back({.kind = Statement::Kind::result,
                     .expression = node.expression() != nullptr
                                       ? expression(*node.expression())
                                       : Expression{Kind::identifier, location(node)},
                     .has_value = node.expression() != nullptr});
      return;
    }
    if (node.expression() == nullptr) {
      return;
    }
    Statement statement = node.FOR() != nullptr
                              ? Statement{Statement::Kind::loop, loop_header(node)}
                              : Statement{node.IF() != nullptr ? Statement::Kind::choice
                                                               : Statement::Kind::expression,
                                          expression(*node.expression())};
    add_branch(node.branch(0), statement.then_branch);
    add_branch(node.branch(1), statement.else_branch);
    out.push_back(std::move(statement));
  }

  Statement local(P::StatementContext& statement, P::LocalContext& node) {
    const Location where = location(node);
    return {.kind = Statement::Kind::local,
            .expression =
                optional_operand(node.operand()).value_or(Expression{Kind::identifier, where}),
            .has_value = node.operand() != nullptr,
            .declared = std::make_shared<TypeName>(
                TypeName{where, specifiers(statement.specifier()), declarator(node.declarator())})};
  }

  Expression loop_header(P::StatementContext& node) {
    Expression header = {Kind::subscript, location(*node.expression())};
    header.operands.push_back(operand(*node.operand()));
    for (P::OperandContext* variable : node.expression()->operand()) {
      header.operands.push_back(operand(*variable));
    }
    return header;
  }

  void add_branch(P::BranchContext* node, std::vector<Statement>& out) {
    if (node != nullptr && node->block() != nullptr) {
      add_block(*node->block(), out);
    } else if (node != nullptr) {
      add_statement(*node->statement(), out);
    }
  }

  Expression expression(P::ExpressionContext& node) {
    const std::vector<P::OperandContext*> parts = node.operand();
    descend(node, parts.size() - 1);
    Expression result = operand(*parts[0]);
    for (std::size_t i = 1; i < parts.size(); ++i) {
      Expression pair = {Kind::binary, location(node), ","};
      pair.operands.push_back(std::move(result));
      pair.operands.push_back(operand(*parts[i]));
      result = std::move(pair);
    }
    depth_ -= parts.size() - 1;
    return result;
  }

  Expression operand(P::OperandContext& node) {
    if (auto* inner = dynamic_cast<P::ParenthesisedContext*>(&node)) {
      return expression(*inner->expression());
    }
    descend(node, 1);
    Expression result = {Kind::identifier, location(node)};
    classify(node, result);
    // In a subscript or a call, commas separate; anywhere else they are operators.
    const bool has_list = result.kind == Kind::subscript || result.kind == Kind::call;
    for (antlr4::tree::ParseTree* child : node.children) {
      if (auto* part = dynamic_cast<P::OperandContext*>(child)) {
        result.operands.push_back(operand(*part));
      } else if (auto* type = dynamic_cast<P::TypeNameContext*>(child)) {
        result.type = std::make_shared<TypeName>(type_name(*type));
      } else if (auto* member = dynamic_cast<P::NameContext*>(child)) {
        result.text = token(member->start).text;
      } else if (auto* list = dynamic_cast<P::ExpressionContext*>(child);
                 has_list && list != nullptr) {
        for (P::OperandContext* element : list->operand()) {
          result.operands.push_back(operand(*element));
        }
      } else if (list != nullptr) {
        result.operands.push_back(expression(*list));
      }
    }
    --depth_;
    return result;
  }

  // Sets the kind, and the text where it is not a member's name.
  void classify(P::OperandContext& node, Expression& result) {
    const auto set = [&](Kind kind, const antlr4::Token* spelling = nullptr) {
      result.kind = kind;
      result.text = spelling != nullptr ? token(spelling).text : "";
    };
    if (auto* atom = dynamic_cast<P::AtomContext*>(&node)) {
      classify_atom(token(atom->token), result);
    } else if (auto* text = dynamic_cast<P::TextContext*>(&node)) {
      set(Kind::string);
      for (antlr4::tree::TerminalNode* part : text->STRING_LITERAL()) {
        result.text += unquote(token(part->getSymbol()).text);
        result.as_pattern += unquote(token(part->getSymbol()).text, Escapes::pattern);
      }
    } else if (auto* binary = dynamic_cast<P::BinaryContext*>(&node)) {
      set(Kind::binary, binary->op);
    } else if (auto* assignment = dynamic_cast<P::AssignmentContext*>(&node)) {
      set(Kind::assignment, assignment->op);
    } else if (auto* prefix = dynamic_cast<P::PrefixContext*>(&node)) {
      set(Kind::prefix, prefix->op);
    } else if (auto* postfix = dynamic_cast<P::PostfixContext*>(&node)) {
      set(Kind::postfix, postfix->op);
    } else if (auto* scoped = dynamic_cast<P::ScopedVariableContext*>(&node)) {
      set(scoped->SELF() != nullptr ? Kind::thread_variable : Kind::local_variable);
    } else if (auto* member = dynamic_cast<P::MemberContext*>(&node)) {
      set(member->DOT() != nullptr ? Kind::dot : Kind::arrow);
    } else {
      set(kind_without_text(node));
    }
  }

  static void classify_atom(const Token& atom, Expression& result) {
    result.text = atom.text;
    if (atom.type == P::AGGREGATION) {
      result.kind = Kind::aggregation;
    } else if (atom.type == P::INTEGER) {
      result.kind = Kind::integer;
    } else if (atom.type == P::FRACTION) {
      result.kind = Kind::real;
    } else if (atom.type == P::CHARACTER_LITERAL) {
      result.kind = Kind::character;
      result.text = unquote(atom.text);
    }
  }

  static Kind kind_without_text(P::OperandContext& node) {
    if (dynamic_cast<P::CallContext*>(&node) != nullptr) {
      return Kind::call;
    }
    if (dynamic_cast<P::SubscriptContext*>(&node) != nullptr) {
      return Kind::subscript;
    }
    if (dynamic_cast<P::ConditionalContext*>(&node) != nullptr) {
      return Kind::conditional;
    }
    switch (node.start->getType()) {
      case P::SIZEOF:
        return Kind::size_of_type;
      case P::OFFSETOF:
        return Kind::offset_of;
      case P::XLATE:
        return Kind::translation;
      default:
        return Kind::cast;
    }
  }

  std::optional<Expression> optional_operand(P::OperandContext* node) {
    return node != nullptr ? std::optional(operand(*node)) : std::nullopt;
  }

  Declaration declaration(P::DeclarationContext& node) {
    Declaration result = {location(node), specifiers(node.specifier()), {}};
    for (P::DeclaratorContext* part : node.declarator()) {
      result.declarators.push_back(declarator(part));
    }
    return result;
  }

  Declaration member_declaration(P::MemberDeclarationContext& node) {
    Declaration result = {location(node), specifiers(node.specifier()), {}};
    for (P::MemberDeclaratorContext* part : node.memberDeclarator()) {
      result.declarators.push_back(declarator(part->declarator()));
      result.declarators.back().bit_width = optional_operand(part->operand());
    }
    return result;
  }

  std::vector<Specifier> specifiers(const std::vector<P::SpecifierContext*>& nodes) {
    std::vector<Specifier> result;
    for (P::SpecifierContext* node : nodes) {
      Specifier specifier = {name(node->word), {}, {}};
      if (node->name() != nullptr) {
        specifier.tag = name(node->name()->start);
      }
      if (node->recordBody() != nullptr) {
        for (P::MemberDeclarationContext* member : node->recordBody()->memberDeclaration()) {
          specifier.members.push_back(member_declaration(*member));
        }
      }
      if (node->enumBody() != nullptr) {
        for (P::EnumeratorContext* entry : node->enumBody()->enumerator()) {
          specifier.enumerators.push_back({name(entry->start), optional_operand(entry->operand())});
        }
      }
      result.push_back(std::move(specifier));
    }
    return result;
  }

  // C's declarators read inside out: pointers apply first, then suffixes from the right, and then
  // whatever is in parentheses.
  Declarator declarator(P::DeclaratorContext* outermost) {
    Declarator result;
    for (P::DeclaratorContext* node = outermost; node != nullptr; node = node->declarator()) {
      if (node->STAR() != nullptr) {
        result.derivations.push_back({Derivation::Kind::pointer, location(*node), {}, {}});
      }
      if (node->IDENTIFIER() != nullptr) {
        result.name = name(node->start);
      }
      const std::vector<P::SuffixContext*> suffixes = node->suffix();
      for (std::size_t i = suffixes.size(); i-- > 0;) {
        result.derivations.push_back(derivation(*suffixes[i]));
      }
    }
    return result;
  }

  Derivation derivation(P::SuffixContext& node) {
    const bool is_array = node.LEFT_BRACKET() != nullptr;
    Derivation result = {is_array ? Derivation::Kind::array : Derivation::Kind::function,
                         location(node),
                         optional_operand(node.operand()),
                         {}};
    if (P::ParametersContext* parameters = node.parameters()) {
      result.is_variadic = parameters->ELLIPSIS() != nullptr;
      for (P::TypeNameContext* parameter : parameters->typeName()) {
        result.parameters.push_back(type_name(*parameter));
      }
    }
    return result;
  }

  TypeName type_name(P::TypeNameContext& node) {
    return {location(node), specifiers(node.specifier()), declarator(node.declarator())};
  }

  Translator translator(P::TranslatorDefinitionContext& node) {
    Translator result = {type_name(*node.typeName(0)), type_name(*node.typeName(1)), {}};
    for (P::TranslatedMemberContext* member : node.translatedMember()) {
      result.members.push_back({name(member->start), operand(*member->operand())});
    }
    return result;
  }

  std::span<const Token> tokens_;
  std::size_t depth_ = 0;
};

}  // namespace

std::optional<Item> build_item(P::ItemContext& item, std::span<const Token> tokens) {
  return SyntaxBuilder(tokens).item(item);
}

}  // namespace dtq
