#include "compiler/parse/scanner.h"

#include <DLexer.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "compiler/parameters.h"
#include "compiler/parse/directives.h"
#include "compiler/parse/literals.h"
#include "compiler/source/diagnostic.h"
#include "compiler/source/limits.h"

namespace dtq {
namespace {

using grammar::DLexer;

constexpr std::size_t end_of_file = antlr4::Token::EOF;

// One character for each byte, so that positions are offsets and no encoding can be wrong.
class ByteInput : public antlr4::ANTLRInputStream {
 public:
  explicit ByteInput(std::string_view text) {
    for (const unsigned char byte : text) {
      _data.push_back(byte);
    }
  }
};

bool is_word(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_';
  });
}

bool begins_with_digit(std::string_view text) {
  return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

bool is_integer(std::string_view text) {
  const std::size_t end = text.starts_with("0x")
                              ? text.find_first_not_of("0123456789abcdefABCDEF", 2)
                              : text.find_first_not_of("0123456789");
  return begins_with_digit(text) && text.find_first_not_of("uUlL", end) == std::string_view::npos;
}

// The type of the token that the text would be, if it is a number.
std::optional<std::size_t> number_type(std::string_view text) {
  if (is_integer(text)) {
    return DLexer::INTEGER;
  }
  const bool is_real = !text.starts_with('-') && parse_real(text);
  return is_real ? std::optional<std::size_t>(DLexer::FRACTION) : std::nullopt;
}

void refuse_if_malformed(const Token& token) {
  switch (token.type) {
    case DLexer::UNCLOSED_COMMENT:
      fail(token.location, "this comment is never closed");
    case DLexer::UNCLOSED_QUOTATION:
      fail(token.location, "this quotation is not closed on its line");
    case DLexer::STRAY:
      if (std::isprint(static_cast<unsigned char>(token.text[0])) == 0) {
        fail(token.location, fmt::format("the byte {:#04x} cannot be part of a script",
                                         static_cast<unsigned char>(token.text[0])));
      }
      break;
    default:
      break;
  }
}

}  // namespace

struct Scanner::Lexer {
  explicit Lexer(std::string_view text) : input(text) {}

  ByteInput input;
  DLexer generated{&input};
};

Scanner::Scanner(syntax::Script& script, ParseContext& context)
    : script_(script), context_(context), lexer_(std::make_unique<Lexer>(script.file->text())) {}

Scanner::~Scanner() = default;

Token Scanner::lex() {
  while (true) {
    const std::unique_ptr<antlr4::Token> raw = lexer_->generated.nextToken();
    if (raw->getType() == end_of_file) {
      // Just after the last thing written, where a caret is of some use.
      const std::size_t end = script_.file->text().find_last_not_of(" \t\n") + 1;
      return {end_of_file, "", {script_.file.get(), end, 0}};
    }
    const Location location = {script_.file.get(), raw->getStartIndex(),
                               raw->getStopIndex() + 1 - raw->getStartIndex()};
    if (raw->getType() != DLexer::DIRECTIVE) {
      Token token = {raw->getType(), std::string(location.text()), location};
      refuse_if_malformed(token);
      if (tokens_.size() >= limits::item_tokens) {
        fail(tokens_[0].location,
             fmt::format("this is longer than {} words and signs", limits::item_tokens));
      }
      return token;
    }
    apply_directive(location, context_, script_);
  }
}

std::vector<Token> Scanner::next_item() {
  while (tokens_.empty()) {
    lexer_->generated.setMode(DLexer::DEFAULT_MODE);
    Token first = lex();
    if (first.type == end_of_file) {
      return {};
    }
    if (begins_declaration(first)) {
      lexer_->input.seek(first.location.offset);
      lexer_->generated.hitEOF = false;
      scan_declaration();
    } else if (begins_function(first)) {
      scan_function(std::move(first));
    } else if (first.type != DLexer::SEMICOLON) {
      scan_clause(std::move(first));
    }
  }
  if (tokens_.back().type != end_of_file) {
    tokens_.push_back({end_of_file, "", tokens_.back().location});
  }
  mark_type_names();
  if (tokens_[0].type == DLexer::FUNCTION) {
    require_types_in_heading();
  }
  return std::exchange(tokens_, {});
}

bool Scanner::begins_declaration(const Token& description) const {
  constexpr std::array keywords = {
      "auto",    "char",   "const",    "double",   "enum",     "extern",   "float",
      "inline",  "int",    "long",     "provider", "register", "restrict", "self",
      "short",   "signed", "static",   "string",   "struct",   "this",     "translator",
      "typedef", "union",  "unsigned", "void",     "volatile"};
  if (description.text.find_first_of(":-.?!") != std::string::npos) {
    return false;
  }
  const std::string word = description.text.substr(0, description.text.find('*'));
  return std::ranges::count(keywords, word) != 0 || context_.type_names.contains(word);
}

// A probe may be called `function`, but then no word follows it.
bool Scanner::begins_function(const Token& description) const {
  const std::string& text = script_.file->text();
  const std::size_t next =
      text.find_first_not_of(" \t\n", description.location.offset + description.location.length);
  return description.text == "function" && next != std::string::npos &&
         is_word(text.substr(next, 1));
}

void Scanner::scan_function(Token keyword) {
  keyword.type = DLexer::FUNCTION;
  tokens_.push_back(std::move(keyword));
  lexer_->generated.setMode(DLexer::CODE);
  do {
    add(lex());
  } while (tokens_.back().type != end_of_file && tokens_.back().type != DLexer::SEMICOLON &&
           tokens_.back().type != DLexer::LEFT_BRACE);
  scan_block();
  // Elsewhere it is free as the name of a variable or a field.
  for (std::size_t i = 1; i < tokens_.size(); ++i) {
    const std::size_t before = tokens_[i - 1].type;
    if (tokens_[i].text == "return" && before != DLexer::ARROW && before != DLexer::DOT) {
      tokens_[i].type = DLexer::RETURN;
    }
  }
}

// Those who come from awk leave them out.
void Scanner::require_types_in_heading() const {
  for (std::size_t i = 1; i < tokens_.size() && tokens_[i].type != DLexer::LEFT_BRACE; ++i) {
    const std::size_t before = tokens_[i - 1].type;
    if (tokens_[i].type == DLexer::IDENTIFIER &&
        (before == DLexer::FUNCTION || before == DLexer::LEFT_PAREN || before == DLexer::COMMA)) {
      fail(tokens_[i].location, fmt::format("a type must stand here, not `{}`", tokens_[i].text),
           "as in `function int64_t twice(int64_t x) { return 2 * x; }`");
    }
  }
}

void Scanner::scan_declaration() {
  lexer_->generated.setMode(DLexer::CODE);
  do {
    add(lex());
    if (tokens_.back().type == DLexer::LEFT_BRACE && tokens_[0].type == DLexer::STATIC &&
        tokens_[tokens_.size() - 2].type == DLexer::RIGHT_PAREN) {
      // A C header's inline function, which D could never call.
      scan_block();
      tokens_.clear();
      return;
    }
  } while (tokens_.back().type != end_of_file &&
           (tokens_.back().type != DLexer::SEMICOLON || !open_brackets_.empty()));

  // Words that are keywords only here, and so remain free as the names of variables.
  if (tokens_[0].text == "provider") {
    tokens_[0].type = DLexer::PROVIDER;
    for (Token& token : tokens_) {
      token.type = token.text == "probe" ? std::size_t{DLexer::PROBE} : token.type;
    }
  }
}

void Scanner::scan_clause(Token first) {
  Token token = std::move(first);
  for (; token.type == DLexer::DESCRIPTION || token.type == DLexer::COMMA; token = lex()) {
    token.text =
        context_.macros.expand_description(token.location, context_.options.default_arguments);
    tokens_.push_back(token);
  }
  lexer_->generated.setMode(DLexer::CODE);
  if (token.type != DLexer::SLASH && token.type != DLexer::LEFT_BRACE) {
    tokens_.push_back(token);
    return;
  }
  add(token);
  if (token.type == DLexer::SLASH) {
    scan_predicate();
  }
  if (tokens_.back().type == DLexer::LEFT_BRACE) {
    scan_block();
  }
}

// A slash divides unless the actions or the end of the script follow it.
void Scanner::scan_predicate() {
  const std::size_t first = tokens_.size();
  while (true) {
    Token token = lex();
    const bool is_end = token.type == DLexer::LEFT_BRACE || token.type == end_of_file ||
                        token.type == DLexer::SEMICOLON;
    if (is_end) {
      if (!open_brackets_.empty()) {
        fail(open_brackets_.back().location,
             fmt::format("this `{}` is not closed within the predicate",
                         open_brackets_.back().text));
      }
      if (tokens_.size() == first || tokens_.back().type != DLexer::SLASH) {
        fail(token.location, "the predicate is not closed", "end it with `/`");
      }
      tokens_.back().type = DLexer::END_PREDICATE;
    }
    add(std::move(token));
    if (is_end) {
      return;
    }
  }
}

void Scanner::scan_block() {
  while (!open_brackets_.empty()) {
    Token token = lex();
    const std::size_t previous = tokens_.back().type;
    if (token.type == DLexer::RIGHT_BRACE && previous != DLexer::SEMICOLON) {
      tokens_.push_back({DLexer::SEMICOLON, token.text, token.location});
    }
    add(std::move(token));
  }
}

void Scanner::add(Token token) {
  if (token.type == DLexer::MACRO) {
    add_macro(token);
    return;
  }
  // Elsewhere it is free as the name of a variable or a field.
  if (token.type == DLexer::LEFT_PAREN && !tokens_.empty() && tokens_.back().text == "for") {
    tokens_.back().type = DLexer::FOR;
  }
  track_brackets(token);
  tokens_.push_back(std::move(token));
}

// A macro argument is a number or a name if it looks like one, and otherwise a string.
void Scanner::add_macro(const Token& macro) {
  const ScriptParameter* parameter = context_.macros.find_parameter(macro.text, macro.location);
  if (parameter != nullptr && (!parameter->literal || macro.text.starts_with("$$"))) {
    tokens_.push_back({DLexer::STRING_LITERAL, quote(parameter->text), macro.location});
    return;
  }
  std::string value =
      parameter != nullptr
          ? *parameter->literal
          : context_.macros.expand(macro.text, macro.location, context_.options.default_arguments);
  const bool as_string = macro.text.starts_with("$$") || macro.text == "$0";
  const bool has_sign = value.starts_with('-') || value.starts_with('+');
  const std::string magnitude = value.substr(has_sign ? 1 : 0);
  if (const std::optional<std::size_t> type = number_type(magnitude); type && !as_string) {
    if (value[0] == '-') {
      tokens_.push_back({DLexer::MINUS, "-", macro.location});
    }
    tokens_.push_back({*type, magnitude, macro.location});
  } else if (!as_string && is_word(value) && !begins_with_digit(value)) {
    tokens_.push_back({DLexer::IDENTIFIER, value, macro.location});
  } else {
    const bool is_quoted = !as_string && value.size() > 1 && value[0] == '"' && value.back() == '"';
    tokens_.push_back(
        {DLexer::STRING_LITERAL, is_quoted ? value : '"' + value + '"', macro.location});
  }
}

void Scanner::track_brackets(const Token& token) {
  constexpr std::string_view openers = "([{";
  constexpr std::string_view closers = ")]}";
  if (token.type == end_of_file && !open_brackets_.empty()) {
    fail(open_brackets_.back().location,
         fmt::format("this `{}` is never closed", open_brackets_.back().text));
  }
  if (token.text.size() != 1) {
    return;
  }
  if (openers.find(token.text[0]) != std::string_view::npos) {
    if (open_brackets_.size() == limits::bracket_depth) {
      fail(token.location, fmt::format("brackets nest more than {} deep", limits::bracket_depth));
    }
    open_brackets_.push_back(token);
  } else if (const std::size_t kind = closers.find(token.text[0]); kind != std::string_view::npos) {
    if (!open_brackets_.empty() && open_brackets_.back().text[0] == openers[kind]) {
      open_brackets_.pop_back();
    } else if (open_brackets_.empty() || open_brackets_.back().text == "{") {
      fail(token.location, fmt::format("this `{}` closes nothing", token.text));
    } else {
      fail(open_brackets_.back().location, fmt::format("this `{}` is not closed before `{}`",
                                                       open_brackets_.back().text, token.text));
    }
  }
}

// A type's name is free for other use where no type could stand: `off_t` after `unsigned`, and
// `u8 = 1`, which makes it a variable from there on.
void Scanner::mark_type_names() {
  constexpr std::array<std::size_t, 12> ends_type = {
      DLexer::CHAR,   DLexer::SHORT,    DLexer::INT,       DLexer::LONG,
      DLexer::SIGNED, DLexer::UNSIGNED, DLexer::FLOAT,     DLexer::DOUBLE,
      DLexer::STRING, DLexer::VOID,     DLexer::TYPE_NAME, DLexer::STAR};
  constexpr std::array<std::size_t, 4> modifies = {DLexer::ASSIGN, DLexer::UPDATE,
                                                   DLexer::INCREMENT, DLexer::DECREMENT};
  for (std::size_t i = 0; i + 1 < tokens_.size(); ++i) {
    Token& token = tokens_[i];
    if (token.type != DLexer::IDENTIFIER || !context_.type_names.contains(token.text)) {
      continue;
    }
    const std::size_t before = i > 0 ? tokens_[i - 1].type : end_of_file;
    const std::size_t after = tokens_[i + 1].type;
    const bool follows_body =
        before == DLexer::RIGHT_BRACE && after != DLexer::IDENTIFIER && after != DLexer::STAR;
    if (before == DLexer::ARROW || before == DLexer::DOT || follows_body ||
        std::ranges::count(ends_type, before) != 0) {
      continue;
    }
    if (std::ranges::count(modifies, after) != 0) {
      context_.type_names.erase(token.text);
    } else {
      token.type = DLexer::TYPE_NAME;
    }
  }
}

}  // namespace dtq
