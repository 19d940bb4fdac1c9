// assert(), which remembers the operands of its condition so that a failure can show them.
#include <algorithm>
#include <array>
#include <utility>

#include "compiler/check/checker.h"

namespace dtq {
namespace {

using Kind = syntax::Expression::Kind;

bool gives_truth(const syntax::Expression& expression) {
  constexpr auto operators =
      std::to_array<std::string_view>({"!", "&&", "||", "^^", "==", "!=", "<", "<=", ">", ">="});
  return (expression.kind == Kind::binary || expression.kind == Kind::prefix) &&
         std::ranges::count(operators, expression.text) != 0;
}

// Its value would tell the reader nothing, unless it comes from a macro.
bool is_written_out(const syntax::Expression& expression) {
  const bool is_literal = expression.kind == Kind::integer || expression.kind == Kind::real ||
                          expression.kind == Kind::character || expression.kind == Kind::string ||
                          expression.text == "NULL";
  return (is_literal && !expression.location.text().starts_with('$')) ||
         (expression.kind == Kind::prefix && is_written_out(expression.operands[0]));
}

void find_operands(const syntax::Expression& expression,
                   std::set<const syntax::Expression*>& operands) {
  if (gives_truth(expression)) {
    for (const syntax::Expression& operand : expression.operands) {
      find_operands(operand, operands);
    }
  } else if (!is_written_out(expression)) {
    operands.insert(&expression);
  }
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    line += text.substr(0, end);
    line += ' ';
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n", end), text.size()));
  }
  return line += text;
}

}  // namespace

const tree::Node& Checker::witness(const Expression& expression, const Node& node) {
  const bool can_be_shown = node.type.is_scalar() || node.type.is_real() || node.type.is_string();
  if (!can_be_shown || witnesses_.size() == max_witnesses) {
    return node;
  }
  witnesses_.push_back({on_one_line(expression.location.text()), node.type});
  if (node.is_constant()) {
    witnesses_.back().constant = node.value;  // it stays one, and so can be folded or be NULL
    return node;
  }
  return make({.op = Op::witness,
               .type = node.type,
               .location = node.location,
               .operands = {&node},
               .index = witnesses_.size() - 1});
}

const tree::Node& Checker::check_assertion(const Builtin& builtin, const Expression& call) {
  const Expression& claim = call.operands[1];
  const Restore outer_watched(watched_, {});
  const Restore outer_witnesses(witnesses_, {});
  find_operands(claim, watched_);
  const Node& test = condition(claim, "an assertion's condition");

  const SourceFile::Position at = call.location.file->position(call.location.offset);
  Action action = {
      .builtin = &builtin,
      .assertion = AssertionSpec{{std::string(at.file), at.line, at.column, script_.clauses.size()},
                                 on_one_line(claim.location.text()),
                                 witnesses_}};
  Node report = {.op = Op::call, .type = void_, .location = call.location, .builtin = &builtin};
  if (call.operands.size() > 2) {
    add_formatted(Expressions(call.operands).subspan(2), report.operands, action);
  }
  for (const Node* operand : report.operands) {
    action.types.push_back(operand->type);
  }
  report.index = script_.actions.size();
  script_.actions.push_back(std::move(action));
  return make({Op::assertion, void_, call.location, {&test, &make(std::move(report))}});
}

}  // namespace dtq
