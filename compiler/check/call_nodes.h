// The parts of which named_arguments.h builds its expressions and clauses.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/check/tree.h"
#include "compiler/environment.h"
#include "runtime/trace/arch/call_arguments.h"

namespace dtq {

class Checker;

// The system calls on which some descriptions fire. A 32-bit program may yet bring calls for which
// a trace has no probes so far, and those count too.
struct CallProbes {
  std::set<std::string> calls = {};
  // Those of them whose returns are matched.
  std::set<std::string> returns = {};
  bool has_every_call = false;
  bool has_other_probes = false;
};

// Those of x86 and Arm, in both widths.
const std::set<std::string>& usual_calls();

class CallNodes {
 public:
  using Node = tree::Node;
  using Nodes = std::vector<const Node*>;

  explicit CallNodes(Checker& checker) : checker_(&checker) {}

  // About the trace.

  const Environment& environment() const;
  CallProbes probes_of(std::span<const tree::Description> descriptions) const;
  // Null if the trace has no such probe.
  const Signature* signature_of(const std::string& call, bool is_return = false) const;
  CallConvention convention(bool is_narrow = false) const;
  // What the call's entry carries.
  bool tells_narrow_calls(const std::string& call) const;
  bool has_memory(const std::string& call, bool is_return = false) const;
  bool is_live() const { return environment().trace && environment().trace->is_live; }

  // About the clause that is being checked.

  CallProbes probes() const;
  bool is_dead() const;
  bool is_library() const;
  std::size_t longest_string() const;

  // The place of all that is made from now on.
  void locate(const Location& where) { where_ = where; }

  const Node& number(Word value);
  const Node& text(std::string value);
  const Node& context(tree::Context which);
  const Node& field(std::string name);
  const Node& argument(std::size_t position) { return field("arg" + std::to_string(position)); }
  // Whether the event has the field.
  const Node& presence(Node field);
  const Node& variable(tree::Scope scope, bool is_string);
  const Node& combine(tree::Arithmetic how, const Node& left, const Node& right);
  const Node& equal(const Node& left, const Node& right);
  // Whether a variable holds the name of the call on which the clause fires.
  const Node& is_this_call(const Node& variable, const CallProbes& probes);
  const Node& choose(const Node& test, const Node& then, const Node& otherwise);
  const Node& call(std::string_view function, Nodes arguments);
  const Node& assign(const Node& variable, const Node& value);
  const Node& block(Nodes statements);
  const Node& after(const Node& statement, const Node& result);
  // Evaluated at the call's entry. For a string it is the address.
  const Node& value_of(const CallParameter& parameter);
  const Node& fault(std::string_view type);

  // Such a clause is a library's. An empty name stands for every call.
  tree::Clause clause(const std::set<std::string>& calls, bool is_return, const Node& body) const;

 private:
  const Node& make(tree::Op op, std::string_view type, Nodes operands = {});
  const Node& narrowed(const Node& value, ArgumentWidth width);

  Checker* checker_;
  Location where_ = {};
};

}  // namespace dtq
