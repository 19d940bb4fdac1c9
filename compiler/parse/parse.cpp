#include "compiler/parse/parse.h"

#include <DParser.h>
#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "compiler/parse/scanner.h"
#include "compiler/parse/syntax_builder.h"
#include "compiler/parse/syntax_error.h"
#include "compiler/source/diagnostic.h"
#include "compiler/source/limits.h"

namespace dtq {
namespace {

// Hands the scanner's tokens to ANTLR, which needs nothing of them but their types.
class TokenFeed : public antlr4::TokenSource {
 public:
  explicit TokenFeed(std::span<const Token> tokens) : tokens_(tokens) {}

  std::unique_ptr<antlr4::Token> nextToken() override {
    const Token& token = tokens_[std::min(next_++, tokens_.size() - 1)];
    return std::make_unique<antlr4::CommonToken>(token.type);
  }
  std::size_t getLine() const override { return 0; }
  std::size_t getCharPositionInLine() override { return 0; }
  antlr4::CharStream* getInputStream() override { return nullptr; }
  std::string getSourceName() override { return {}; }
  antlr4::TokenFactory<antlr4::CommonToken>* getTokenFactory() override {
    return antlr4::CommonTokenFactory::DEFAULT.get();
  }

 private:
  std::span<const Token> tokens_;
  std::size_t next_ = 0;
};

// Stops at the first error, where ANTLR would guess its way on.
class FailFast : public antlr4::DefaultErrorStrategy {
 public:
  explicit FailFast(std::span<const Token> tokens) : tokens_(tokens) {}

  void reportError(antlr4::Parser* /*parser*/, const antlr4::RecognitionException& error) override {
    report_syntax_error(tokens_, error.getOffendingToken()->getTokenIndex());
  }
  antlr4::Token* recoverInline(antlr4::Parser* parser) override {
    report_syntax_error(tokens_, parser->getCurrentToken()->getTokenIndex());
  }
  void sync(antlr4::Parser* /*parser*/) override {}

 private:
  std::span<const Token> tokens_;
};

// Keeps `- - - - x` and `a = b = c = ...` from overflowing the stack of the generated parser.
class DepthGuard : public antlr4::tree::ParseTreeListener {
 public:
  explicit DepthGuard(std::span<const Token> tokens) : tokens_(tokens) {}

  void enterEveryRule(antlr4::ParserRuleContext* rule) override {
    if (std::cmp_greater(++depth_, limits::tree_depth)) {
      fail(tokens_[rule->start->getTokenIndex()].location,
           fmt::format("this nests more than {} deep", limits::tree_depth));
    }
  }
  void exitEveryRule(antlr4::ParserRuleContext* /*rule*/) override { --depth_; }
  void visitTerminal(antlr4::tree::TerminalNode* /*node*/) override {}
  void visitErrorNode(antlr4::tree::ErrorNode* /*node*/) override {}

 private:
  std::span<const Token> tokens_;
  std::ptrdiff_t depth_ = 0;
};

std::optional<syntax::Item> parse_item(std::span<const Token> tokens) {
  TokenFeed feed(tokens);
  antlr4::CommonTokenStream stream(&feed);
  DepthGuard guard(tokens);
  grammar::DParser parser(&stream);
  parser.removeErrorListeners();
  parser.setErrorHandler(std::make_shared<FailFast>(tokens));
  parser.addParseListener(&guard);
  // The grammar's ambiguities (a dangling else, `sizeof (int) - 1`) all go to the first
  // alternative, so full-context prediction would only cost time.
  parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
      antlr4::atn::PredictionMode::SLL);
  return build_item(*parser.item(), tokens);
}

void note_declared_names(const syntax::Declaration& declaration, ParseContext& context) {
  const bool is_typedef = std::ranges::any_of(
      declaration.specifiers, [](const auto& part) { return part.word.text == "typedef"; });
  for (const syntax::Declarator& declarator : declaration.declarators) {
    if (declarator.name && is_typedef) {
      context.type_names.insert(declarator.name->text);
    } else if (declarator.name) {
      context.type_names.erase(declarator.name->text);
    }
  }
}

}  // namespace

syntax::Script parse(std::unique_ptr<const SourceFile> file, ParseContext& context) {
  // All parsers share ANTLR's caches, which its older runtimes do not guard throughout.
  static std::mutex caches;
  const std::scoped_lock lock(caches);
  syntax::Script script = {std::move(file)};
  Scanner scanner(script, context);
  for (auto tokens = scanner.next_item(); !tokens.empty(); tokens = scanner.next_item()) {
    std::optional<syntax::Item> item = parse_item(tokens);
    if (!item) {
      continue;
    }
    if (const auto* declaration = std::get_if<syntax::Declaration>(&*item)) {
      note_declared_names(*declaration, context);
    }
    script.items.push_back(std::move(*item));
  }
  return script;
}

}  // namespace dtq
