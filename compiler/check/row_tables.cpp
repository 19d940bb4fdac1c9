// A number has no room for a unit or for NULL. So both are read from the nodes that a cell's value
// can come from: through `?:`, conversions, and the parameters, locals and results of functions.
#include "compiler/check/row_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "compiler/source/diagnostic.h"

namespace dtq {
namespace {

using Form = ColumnSpec::Form;
using tree::Node;
using tree::Op;

constexpr auto form_functions = std::to_array<FormFunction>({
    {"as_key", Form::key},
    {"as_decimal", Form::decimal},
    {"as_duration", Form::duration},
    {"as_seconds", Form::seconds, 6},
    {"as_size", Form::size},
    {"as_percent", Form::percent, 1},
});

std::string describe_form(const ColumnSpec& column) {
  if (column.form < Form::key) {
    constexpr std::array nouns = {"NULL", "a string", "a stack", "a number"};
    return nouns.at(static_cast<std::size_t>(column.form));
  }
  const FormFunction& function =
      *std::ranges::find(form_functions, column.form, &FormFunction::form);
  return column.decimals == function.decimals
             ? fmt::format("{}()", function.name)
             : fmt::format("{}() to {} decimals", function.name, column.decimals);
}

// NULL goes with anything, and a plain number takes the unit of the others.
void merge_form(ColumnSpec& column, const ColumnSpec& other, const Location& where) {
  const auto gives_way = [](Form form, Form to) {
    return form == Form::unknown || (form == Form::number && to >= Form::number);
  };
  if (gives_way(column.form, other.form)) {
    column.form = other.form;
    column.decimals = other.decimals;
  } else if (!gives_way(other.form, column.form) &&
             (column.form != other.form || column.decimals != other.decimals)) {
    fail(where,
         fmt::format("the column `{}` is {} elsewhere, but {} here", column.name,
                     describe_form(column), describe_form(other)),
         "a column holds one kind of value; NULL leaves a cell empty");
  }
}

std::string column_names(const TableSpec& table) {
  std::string names;
  for (const ColumnSpec& column : table.columns) {
    names += fmt::format("{}`{}`", names.empty() ? "" : ", ", column.name);
  }
  return names;
}

// The places of the operands whose value the node passes on.
std::vector<std::size_t> passed_operands(const Node& node) {
  switch (node.op) {
    case Op::conditional:
      return {1, 2};
    case Op::sequence:
      return {node.operands.size() - 1};
    case Op::retype:
    case Op::narrow:
    case Op::to_real:
      return {0};
    default:
      return {};
  }
}

bool gives_form(const Node& node) {
  return node.op == Op::retype && node.builtin != nullptr;
}

// The script owns its nodes, and is not finished yet.
Node& changeable(const Node& node) {
  return const_cast<Node&>(node);
}

class TableSettler {
 public:
  TableSettler(tree::Script& script, const NodeMaker& maker) : script_(script), maker_(maker) {}

  void settle() {
    for (Action& action : script_.actions) {
      action.is_dead = true;
    }
    for (const tree::Clause& clause : script_.clauses) {
      survey(clause);
    }
    for (const Node* call : calls_) {
      join_table(*call);
    }
    for (const Node* call : calls_) {
      add_flags(changeable(*call));
    }
  }

 private:
  void survey(const tree::Clause& clause) {
    const bool is_end = std::ranges::any_of(clause.descriptions, [](const auto& description) {
      return std::ranges::count(description.probes, end_probe) != 0;
    });
    const Node* test = clause.predicate;
    if (test != nullptr) {
      survey(*test, is_end);
    }
    if (test == nullptr || !test->is_constant() || test->value != 0) {
      survey(*clause.body, is_end);
    }
  }

  void survey(const Node& node, bool is_end) {
    if (!seen_.insert(&node).second) {
      return;
    }
    for (const Node* operand : node.operands) {
      survey(*operand, is_end);
    }
    if ((node.op == Op::assign || node.op == Op::update) && is_of_function(node[0])) {
      stores_[node[0].index].push_back(&node);
    } else if (node.op == Op::call && node.builtin->perform != nullptr) {
      Action& action = script_.actions[node.index];
      action.is_dead = false;
      action.is_in_end = is_end;
      if (action.row) {
        calls_.push_back(&node);
      }
    }
  }

  // Such a variable has a name that no script can write.
  bool is_of_function(const Node& node) const {
    return node.op == Op::variable &&
           script_.variables[node.index].name.find(' ') != std::string::npos;
  }

  // Calls `visit` with the node and, while that returns true, with those that its value comes from.
  void trace(const Node& root, const std::function<bool(const Node&)>& visit) {
    std::set<std::size_t> variables;
    for (std::vector<const Node*> left = {&root}; !left.empty();) {
      const Node& node = *left.back();
      left.pop_back();
      if (!visit(node)) {
        continue;
      }
      for (const std::size_t place : passed_operands(node)) {
        left.insert(left.begin(), node.operands[place]);
      }
      if (is_of_function(node) && variables.insert(node.index).second) {
        for (const Node* store : stores_[node.index]) {
          left.insert(left.begin(), store->op == Op::assign ? store->operands[1] : store);
        }
      }
    }
  }

  bool may_be_null(const Node& root) {
    bool has_null = false;
    trace(root, [&](const Node& node) {
      has_null |= is_written_null(node);
      return true;
    });
    return has_null;
  }

  void find_form(const Node& cell, ColumnSpec& column) {
    trace(cell, [&](const Node& node) {
      if (gives_form(node)) {
        const Form form = find_form_function(node.builtin->name)->form;
        merge_form(column, {"", form, static_cast<int>(node.value)}, node.location);
      } else if (passed_operands(node).empty() && !is_of_function(node) && !is_written_null(node)) {
        merge_form(column, {"", Form::number}, node.location);
      }
      return !gives_form(node);
    });
  }

  void join_table(const Node& call) {
    std::shared_ptr<TableSpec>& table = script_.actions[call.index].row->table;
    const std::shared_ptr<TableSpec>& first = tables_.try_emplace(table->name, table).first->second;
    if (!std::ranges::equal(first->columns, table->columns, {}, &ColumnSpec::name,
                            &ColumnSpec::name)) {
      fail(call.location,
           fmt::format("the table `{}` has the columns {} elsewhere, but {} here", table->name,
                       column_names(*first), column_names(*table)),
           "give it the same columns, with NULL for an empty cell, or another name");
    }
    for (std::size_t i = 0; i < first->columns.size(); ++i) {
      const Node& cell = call[i];
      if (cell.type.is_string()) {
        merge_form(first->columns[i], {"", cell.type.is_stack() ? Form::stack : Form::text},
                   cell.location);
      } else {
        find_form(cell, first->columns[i]);
      }
    }
    table = first;
  }

  void add_flags(Node& call) {
    Action& action = script_.actions[call.index];
    for (const Node* cell : std::exchange(call.operands, {})) {
      const bool has_flag = !cell->type.is_string() && may_be_null(*cell);
      action.row->have_null_flags.push_back(has_flag);
      if (has_flag) {
        const Node& flag = maker_.make_flag(cell->location);
        call.operands.insert(call.operands.end(), {&setting(flag, *cell), &flag});
      } else {
        call.operands.push_back(cell);
      }
    }
    action.types.clear();
    for (const Node* word : call.operands) {
      action.types.push_back(word->type);
    }
    action.are_literals.assign(action.types.size(), false);
  }

  // The same value, which also sets the flag to whether it is NULL.
  const Node& setting(const Node& flag, const Node& node) {
    const std::vector<std::size_t> passed = passed_operands(node);
    const bool is_nullable = may_be_null(node);
    if (!is_nullable || passed.empty()) {
      const bool is_held = is_nullable && is_of_function(node);
      return after_setting(flag, is_held ? flag_of(node) : bit(flag, is_nullable), node);
    }
    Node copy = node;
    copy.weight = 1;
    for (const std::size_t place : passed) {
      copy.operands[place] = &setting(flag, node[place]);
    }
    return maker_.make(std::move(copy));
  }

  // Each store to the variable keeps it up to date.
  const Node& flag_of(const Node& variable) {
    const Node*& known = flags_[variable.index];
    if (known == nullptr) {
      known = &maker_.make_flag(variable.location);
      for (const Node* store : stores_[variable.index]) {
        const Node& given = (*store)[1];
        changeable(*store).operands[1] = store->op == Op::assign
                                             ? &setting(*known, given)
                                             : &after_setting(*known, bit(*known, false), given);
      }
    }
    return *known;
  }

  const Node& bit(const Node& flag, bool is_set) const {
    return maker_.make({.op = Op::constant,
                        .type = flag.type,
                        .location = flag.location,
                        .value = is_set ? 1 : 0});
  }

  const Node& after_setting(const Node& flag, const Node& to, const Node& result) const {
    const Node& store = maker_.make({Op::assign, flag.type, result.location, {&flag, &to}});
    return maker_.make({Op::sequence, result.type, result.location, {&store, &result}});
  }

  tree::Script& script_;
  const NodeMaker& maker_;
  std::set<const Node*> seen_;
  std::vector<const Node*> calls_;
  // Both by a function's variable.
  std::map<std::size_t, std::vector<const Node*>> stores_;
  std::map<std::size_t, const Node*> flags_;
  std::map<std::string, std::shared_ptr<TableSpec>> tables_;
};

}  // namespace

const FormFunction* find_form_function(std::string_view name) {
  const auto* found = std::ranges::find(form_functions, name, &FormFunction::name);
  return found == form_functions.end() ? nullptr : found;
}

void settle_tables(tree::Script& script, const NodeMaker& maker) {
  TableSettler(script, maker).settle();
}

}  // namespace dtq
