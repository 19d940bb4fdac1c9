#include "compiler/parse/syntax_error.h"

#include <DParser.h>
#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "compiler/source/diagnostic.h"

namespace dtq {
namespace {

using P = grammar::DParser;

bool is_any(const Token& token, std::initializer_list<std::size_t> types) {
  return std::ranges::count(types, token.type) != 0;
}

bool begins_declaration(const Token& token) {
  return is_any(token, {P::CHAR, P::SHORT, P::INT, P::LONG, P::SIGNED, P::UNSIGNED, P::STRING,
                        P::STRUCT, P::UNION, P::ENUM, P::TYPEDEF, P::INLINE, P::TYPE_NAME});
}

bool ends_operand(const Token& token) {
  return is_any(token,
                {P::IDENTIFIER, P::AGGREGATION, P::INTEGER, P::STRING_LITERAL, P::CHARACTER_LITERAL,
                 P::RIGHT_PAREN, P::RIGHT_BRACKET, P::INCREMENT, P::DECREMENT});
}

// Whether the tokens end within a loop that is not D's.
bool has_loop(std::span<const Token> tokens) {
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i - 1].type == P::COLON && tokens[i].type == P::AGGREGATION) {
      return false;
    }
  }
  return std::ranges::any_of(tokens, [](const Token& token) {
    return token.text == "for" || token.text == "while" || token.text == "do";
  });
}

// The name in `(name *)` or `(name) value`, if the error is at the end of such a cast.
const Token* unknown_cast(std::span<const Token> tokens, std::size_t at) {
  std::size_t end = at;
  if (tokens[at].type != P::RIGHT_PAREN && tokens[at - 1].type == P::RIGHT_PAREN) {
    --end;
  }
  std::size_t name = end > 1 ? end - 1 : end;
  while (name > 1 && tokens[name].type == P::STAR) {
    --name;
  }
  const bool is_cast =
      tokens[end].type == P::RIGHT_PAREN && name > 1 && tokens[name].type == P::IDENTIFIER &&
      tokens[name - 1].type == P::LEFT_PAREN && !is_any(tokens[name - 2], {P::IDENTIFIER, P::IF});
  return is_cast ? &tokens[name] : nullptr;
}

std::string hint_in_clause(std::span<const Token> tokens, std::size_t at) {
  const Token& token = tokens[at];
  const Token& previous = tokens[at - 1];
  if (previous.type == P::DESCRIPTION) {
    const bool is_word = tokens[0].text.find(':') == std::string::npos;
    return is_word && (token.type == P::SEMICOLON || token.type == P::DESCRIPTION)
               ? fmt::format("if this is a declaration, `{}` is not a known type", tokens[0].text)
               : "a probe description is followed by `,`, a `/predicate/` or `{ actions }`";
  }
  if (has_loop(tokens.first(at + 1))) {
    return "D loops only over an aggregation's keys or a stack's frames: `for (this->key : @name) "
           "{ ... }`";
  }
  if (is_any(previous, {P::SELF, P::THIS}) && token.type == P::DOT) {
    return fmt::format("write `{}->`", previous.text);
  }
  const bool begins_statement = is_any(previous, {P::LEFT_BRACE, P::SEMICOLON});
  if ((begins_statement && begins_declaration(token)) || is_any(previous, {P::SELF, P::THIS})) {
    return "declarations stand outside clauses; inside, assign to `x`, `self->x` or `this->x`";
  }
  if (ends_operand(previous)) {
    return "is a `;`, a `,` or an operator missing before it?";
  }
  return begins_statement ? "" : fmt::format("a value should follow `{}`", previous.text);
}

}  // namespace

void report_syntax_error(std::span<const Token> tokens, std::size_t at) {
  const Token& token = tokens[at];
  if (const Token* name = at > 0 ? unknown_cast(tokens, at) : nullptr) {
    fail(name->location, fmt::format("`{}` is not a known type", name->text),
         "declare it with typedef, or include its header with -C");
  }
  std::string hint;
  if (at == 0) {
    hint = "a clause begins with a probe description, as in `syscall:::entry { ... }`";
  } else if (tokens[0].type == P::DESCRIPTION) {
    hint = hint_in_clause(tokens, at);
  } else if (token.type == P::ASSIGN && tokens[0].type != P::INLINE) {
    hint = "a declaration gives no value; assign it in a BEGIN clause";
  }
  const bool is_end = token.type == antlr4::Token::EOF;
  fail(token.location,
       is_end ? "syntax error: the script ends too soon"
              : fmt::format("syntax error at `{}`", token.text.substr(0, 40)),
       hint);
}

}  // namespace dtq
