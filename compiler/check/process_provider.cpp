#include "compiler/check/process_provider.h"

#include <utility>

#include "compiler/source/diagnostic.h"

namespace dtq {
namespace {

using syntax::Expression;

constexpr std::string_view plockstat = "plockstat";

// Nothing unless it is plockstat, and no digits if that is of all processes.
std::optional<std::string> process_of(std::string_view provider) {
  if (!provider.starts_with(plockstat) ||
      provider.find_first_not_of("0123456789", plockstat.size()) != std::string_view::npos) {
    return std::nullopt;
  }
  return std::string(provider.substr(plockstat.size()));
}

Expression leaf(Expression::Kind kind, std::string_view text, const Location& where) {
  return {.kind = kind, .location = where, .text = std::string(text)};
}

Expression joined(Expression left, std::string_view by, Expression right) {
  Expression whole = leaf(Expression::Kind::binary, by, left.location);
  whole.operands = {std::move(left), std::move(right)};
  return whole;
}

}  // namespace

std::string without_process(const std::string& provider) {
  return process_of(provider) ? std::string(plockstat) : provider;
}

std::optional<Expression> predicate_of(const syntax::Clause& clause) {
  std::optional<std::string> process;
  for (const syntax::Name& description : clause.descriptions) {
    const auto named = process_of(description.text.substr(0, description.text.find(':')));
    if (named && process && named != process) {
      fail(description.location, "a clause cannot have plockstat for different processes",
           "write `plockstat:::`, and test `pid`");
    }
    process = named ? named : process;
  }
  if (!process || process->empty()) {
    return clause.predicate;
  }
  using enum Expression::Kind;
  const Location& where = clause.descriptions[0].location;
  Expression test =
      joined(joined(leaf(identifier, "probeprov", where), "!=", leaf(string, plockstat, where)),
             "||", joined(leaf(identifier, "pid", where), "==", leaf(integer, *process, where)));
  return clause.predicate ? joined(std::move(test), "&&", *clause.predicate) : test;
}

}  // namespace dtq
