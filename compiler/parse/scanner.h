#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "compiler/parse/parse.h"

namespace dtq {

struct Token {
  // One of the lexer's token types.
  std::size_t type;
  // As written, or as a macro expands.
  std::string text;
  Location location;
};

// Drives the generated lexer, and settles what it cannot: its mode, type names, the end of a
// predicate, macros and directives.
class Scanner {
 public:
  Scanner(syntax::Script& script, ParseContext& context);
  ~Scanner();

  // The tokens of the next clause, declaration or definition, then an end-of-file token. Empty at
  // the end of the script.
  std::vector<Token> next_item();

 private:
  struct Lexer;

  Token lex();
  bool begins_declaration(const Token& description) const;
  bool begins_function(const Token& description) const;
  void scan_declaration();
  void scan_function(Token keyword);
  void scan_clause(Token first);
  void scan_predicate();
  void scan_block();
  void add(Token token);
  void add_macro(const Token& macro);
  void track_brackets(const Token& token);
  void mark_type_names();
  void require_types_in_heading() const;

  syntax::Script& script_;
  ParseContext& context_;
  std::unique_ptr<Lexer> lexer_;
  std::vector<Token> tokens_;
  std::vector<Token> open_brackets_;
};

}  // namespace dtq
