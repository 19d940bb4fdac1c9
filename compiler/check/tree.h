// A checked script: every name resolved, every type known, every conversion explicit.
//
// As in DTrace, an integer lives in 64 bits while an expression is computed, whatever its type. It
// is narrowed only by a cast, a store or an action, and a result that may outgrow its operands'
// type has a type with room for that; see TypeInfo::nominal. A `float` is likewise a double that
// has been rounded.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "compiler/source/source_file.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/program.h"

namespace dtq::tree {

enum class Op : std::uint8_t {
  // Leaves.
  constant,  // value; a string constant is NULL
  literal,   // index: into the literals; name: the text before it was cut to `strsize`
  context,   // index: a Context
  field,     // name; value: see field_use.h; is_signed: of the integers that a double may come as

  loop_key,  // index: which key of the entry that the innermost loop is at

  // Places. Used as a value, a place is loaded.
  variable,     // index: into the variables
  element,      // index: into the variables; operands: the keys
  dereference,  // operands: a guest address
  member,       // member; operands: the record
  subscript,    // operands: an array, and an index that is checked against its length

  // Conversions, of one operand.
  retype,          // the same bits under another type
  narrow,          // wrapped to this node's type
  to_real,         // a number, rounded to this node's floating type
  truncate,        // a double's whole part; faults unless this node's type holds it
  as_key,          // a double, with one zero and one NaN for all
  address_of,      // the guest address of a place
  string_address,  // the guest address of a string's bytes
  string_at,       // the text at a guest address, or in an array of char
  bytes_of,        // a composite's bytes, as a string
  not_null,        // faults if the string is NULL
  witness,         // index: where in the frame the value is noted, for an assertion

  // Computation.
  arithmetic,         // arithmetic, is_signed; two operands, both doubles or neither
  compare_strings,    // less than, equal to or greater than 0
  logical_and,        // two operands, the second only if needed
  logical_or,         // the same
  conditional,        // three operands; as a statement, its type is void
  sequence,           // any number of operands; the value is the last one's
  bytes_at,           // operands: a guest address and a size; the bytes as a string
  replace_character,  // operands: a string, an index and a character; a changed copy
  compose,            // a zeroed record; operands: `member` nodes, each over its new value

  // Effects.
  assign,     // operands: a place and a value
  update,     // as `assign`, through arithmetic; value: 1 if the result is the old value
  call,       // builtin; operands: its arguments; index: into the actions, if it is one
  aggregate,  // index: into the aggregations; operands: the keys, the value and the weight

  // index: into the aggregations; operands: the assignments of the keys, and the body. With a value
  // of 1 it has no aggregation, and runs while its first operand is true.
  loop,
  assertion,  // operands: the condition, and the call that reports its failure

  // Not values: the checker resolves these before it is done.
  arguments,    // name: a path such as "args[1]"; value: 1 if no probe has it
  translation,  // index: a translator; operands: its input
};

enum class Arithmetic : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
};

// Whether the result may need more bits than the operands have.
constexpr bool may_outgrow(Arithmetic how) {
  return how <= Arithmetic::multiply || how == Arithmetic::shift_left;
}

// The doubles that lie strictly between these have a whole part that fits in the integer type.
inline std::pair<double, double> truncation_bounds(Type type) {
  const double high = std::ldexp(1, (static_cast<int>(type->size) * 8) - (type->is_signed ? 1 : 0));
  const double low = std::min(-high - 1, std::nextafter(-high, -2 * high));
  return {type->is_signed ? low : -1, high};
}

// The built-in variables that every row has.
enum class Context : std::uint8_t {
  timestamp,
  walltimestamp,
  pid,
  tid,
  execname,
  thread_address,
  probe_id,
  enabled_probe_id,
  provider,  // these four in the order of ProbeEntry::names
  module,
  function,
  name,
};

struct Node {
  Op op;
  Type type;
  Location location;
  std::vector<const Node*> operands = {};
  Word value = 0;
  std::size_t index = 0;
  Arithmetic arithmetic = Arithmetic::add;
  bool is_signed = false;
  // Of a literal that the script's author did not write, such as `inputname`.
  bool is_from_outside = false;
  std::string name = {};
  const Member* member = nullptr;
  const Builtin* builtin = nullptr;

  // Inlines share their arguments, so the tree can be much larger than the number of nodes.
  std::size_t weight = 1;
  std::size_t depth = 1;

  bool is_constant() const { return op == Op::constant; }
  const Node& operator[](std::size_t position) const { return *operands[position]; }
};

// Of a node whose op is `field`.
inline FieldType column_type(const Node& field) {
  if (field.type.is_real()) {
    return FieldType::real;
  }
  return field.type.is_string() ? FieldType::string : FieldType::int64;
}

enum class Scope : std::uint8_t { global, thread, local };

// Of an undeclared integer, by what is stored in it.
enum class Sign : std::uint8_t { as_typed, never_negative, either };

struct Variable {
  std::string name;
  Scope scope;
  Type type;
  Location location;
  // Empty unless it is an associative array.
  std::vector<Type> keys = {};
  Sign sign = Sign::as_typed;
  // A function's local, or the checker's own. One clause uses it, and assigns it before that.
  bool is_temporary = false;

  // It then has no place among the others.
  bool is_in_register() const { return is_temporary && !type.is_composite(); }

  std::string spelling() const {
    if (scope == Scope::global) {
      return name;
    }
    return (scope == Scope::thread ? "self->" : "this->") + name;
  }
};

struct Description {
  ProbeName pattern;
  Location location;
  // The probes that it matches in the catalogue as it is now.
  std::vector<ProbeId> probes = {};
};

struct Clause {
  std::vector<Description> descriptions;
  const Node* predicate = nullptr;
  const Node* body = nullptr;
  // A clause with no statements still prints the probe that fired.
  bool has_default_action = false;
  // It has no braces either.
  bool is_bare = false;
  // A bundled library's, which keeps track of something for the script.
  bool is_library = false;
};

struct Script {
  std::vector<Clause> clauses;
  std::vector<Variable> variables;
  std::vector<std::string> literals;
  std::vector<AggregationSpec> aggregations;
  std::vector<Action> actions;
  std::vector<Tick> ticks;

  std::deque<Node> nodes;
  std::shared_ptr<const void> types;
};

}  // namespace dtq::tree
