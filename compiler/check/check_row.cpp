// row(), and as_duration() and its kin.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "compiler/check/checker.h"
#include "compiler/check/row_tables.h"
#include "runtime/base/output/units.h"

namespace dtq {
namespace {

using tree::Node;
using tree::Op;

constexpr std::string_view example = R"(as in `row("calls", "NAME", execname, "COUNT", n)`)";

std::string name_in(const Node& node, const Location& where, std::string_view owner) {
  if (node.op != Op::literal) {
    fail(where, fmt::format("the name of a {} must be a constant string", owner), example);
  }
  if (node.name.empty()) {
    fail(where, fmt::format("the name of a {} cannot be empty", owner));
  }
  return node.name;
}

}  // namespace

void Checker::add_cells(Expressions arguments, Nodes& words, Action& action) {
  if (std::ranges::none_of(script_.actions,
                           [](const Action& one) { return one.row.has_value(); })) {
    const NodeMaker maker = {
        [this](Node node) -> const Node& { return make(std::move(node)); },
        [this](const Location& where) -> const Node& { return hidden_local("null", int_, where); }};
    deferred_.emplace_back([this, maker] { settle_tables(script_, maker); });
  }
  TableSpec table = {name_in(value(arguments[0]), arguments[0].location, "table")};
  for (std::size_t i = 1; i < arguments.size(); i += 2) {
    const Location& where = arguments[i].location;
    const Node& heading = value(arguments[i]);
    const bool is_left_out =
        is_false(heading) && (heading.type.is_string() || is_written_null(heading));
    const std::string name = is_left_out ? "NULL" : name_in(heading, where, "column");
    if (i + 1 == arguments.size()) {
      fail(where, fmt::format("the column `{}` lacks its value", name));
    }
    if (is_left_out) {
      continue;  // its value is not looked at, like the other side of a constant `?:`
    }
    if (std::ranges::count(table.columns, name, &ColumnSpec::name) != 0) {
      fail(where, fmt::format("this row has a column `{}` already", name));
    }
    table.columns.push_back({name});
    const Node& cell = value(arguments[i + 1]);
    if (!cell.type.is_text() && !cell.type.is_number()) {
      fail(arguments[i + 1].location,
           fmt::format("a cell must be a number, a string or a stack, not `{}`", cell.type.name()));
    }
    words.push_back(cell.type.is_number() || cell.type.is_stack() ? &cell : &to_string(cell));
  }
  if (table.columns.empty()) {
    fail(arguments[0].location, "this row has no column", example);
  }
  action.row = {std::make_shared<TableSpec>(std::move(table))};
}

const tree::Node* Checker::check_cell_form(const Builtin& builtin, const Expression& call) {
  const FormFunction* function = find_form_function(builtin.name);
  if (function == nullptr) {
    return nullptr;
  }
  Word decimals = function->decimals;
  Nodes numbers;
  for (std::size_t i = 1; i < call.operands.size(); ++i) {
    const Expression& argument = call.operands[i];
    const dtq::Parameter& parameter = builtin.parameters[i - 1];
    if (parameter.takes == Takes::constant) {
      decimals = constant_value(argument, "the number of decimals");
    } else {
      numbers.push_back(parameter.takes == Takes::value
                            ? &value(argument)
                            : &check_argument(parameter, builtin, argument));
    }
  }
  if (decimals < 0 || decimals > most_shown_decimals) {
    fail(call.operands.back().location,
         fmt::format("there can be 0 to {} decimals, not {}", most_shown_decimals, decimals));
  }
  if (const Type type = numbers[0]->type; !type.is_number()) {
    fail(call.operands[1].location,
         fmt::format("{}() takes a number, not `{}`", builtin.name, type.name()),
         type.is_string() ? number_hint : "");
  }
  const Node& number = builtin.evaluate != nullptr
                           ? call_subroutine(builtin.name, numbers, call.location)
                           : *numbers[0];
  return &make({.op = Op::retype,
                .type = number.type,
                .location = call.location,
                .operands = {&number},
                .value = decimals,
                .builtin = &builtin});
}

}  // namespace dtq
