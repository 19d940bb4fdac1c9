// The checker's state. Its functions are spread over the check_*.cpp files, one for each construct.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "compiler/check/check.h"
#include "compiler/check/field_guesses.h"
#include "compiler/check/type_table.h"
#include "compiler/check/value_flow.h"
#include "runtime/abi/symbol.h"

namespace dtq {

// Gives a variable a value until the end of the scope.
template <typename Value>
class Restore {
 public:
  Restore(Value& variable, Value value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  Restore(const Restore&) = delete;
  Restore& operator=(const Restore&) = delete;
  ~Restore() { variable_ = std::move(saved_); }

 private:
  Value& variable_;
  Value saved_;
};

inline constexpr std::string_view number_hint =
    "strtoll() reads the number in a string, and `--field-type NAME=int` makes a log's field one";

class NamedArguments;

class Checker {
 public:
  // Without `guesses`, dead code that reads an unknown field is dropped.
  Checker(const Options& options, const Environment& environment, Warnings& warnings,
          FieldGuesses* guesses, const WiderTypes& wider_types);

  tree::Script check_all(std::span<const Unit> units, const Followers& followers);

  bool has_dropped_statement() const { return has_dropped_statement_; }
  // Unless it was given all of these, the script must be checked again.
  WiderTypes take_wider_types() { return std::move(needed_types_); }
  // Grows as checking goes on.
  std::size_t progress() const { return script_.nodes.size(); }

 private:
  friend class CallNodes;

  using Node = tree::Node;
  using Op = tree::Op;
  using Nodes = std::vector<const Node*>;
  using Expression = syntax::Expression;
  using Expressions = std::span<const Expression>;

  // Inlines and translators are checked afresh at each use, with their parameters bound.
  struct Parameter {
    std::string name;
    Type type;
  };
  struct Inline {
    Type type;
    std::vector<Parameter> parameters;
    const Expression* value;
    bool is_bundled;
  };
  struct Translator {
    Type output;
    Parameter input;
    const syntax::Translator* syntax;
    bool is_bundled;
  };
  // So is a function, at each call.
  struct Function {
    const syntax::Function* syntax;
    bool is_bundled;
  };
  struct Enumerator {
    Word value;
  };
  struct VariableId {
    std::size_t index;
  };
  // Declared `extern`: the name of something in the kernel.
  struct External {};
  using Symbol = std::variant<VariableId, Inline, Enumerator, External>;

  // Where names are looked up.
  struct Bindings {
    std::map<std::string, const Node*> parameters = {};
    bool is_bundled = false;
    // Those of the parameters that are variables.
    std::set<std::string> locals = {};
  };
  // Whether the statements so far have left their function.
  enum class Returned : std::uint8_t { no, maybe, yes };
  // The function whose body is being checked.
  struct Call {
    const syntax::Function* function;
    const Call* outer;
    Type type;
    // Null if the type is void.
    const Node* result = nullptr;
    const Node* has_returned = nullptr;
    // Each `return`, with the value that it gives.
    std::map<const Node*, const Node*> returns = {};
  };

  struct Aggregation {
    Location first_use;
    std::string name;
    std::optional<AggregationSpec> spec = {};
    // Dead code assigns it, so without a spec it is merely empty.
    bool is_assigned_in_vain = false;
    bool is_fed = false;
    bool is_read_by_loop = false;
  };

  struct Obstacle {
    std::string cause;
    std::string hint = {};
  };

  // What the clause being checked fires on, and has done so far.
  struct ClauseState {
    std::vector<tree::Description> descriptions = {};
    std::vector<const Signature*> signatures = {};
    // Within code that a constant condition, or the lack of any probe, keeps from running.
    bool is_dead = false;
    // Its predicate is a false constant, so it needs no probes.
    bool is_ruled_out = false;
    // It is no clause, but a function that is never called.
    bool is_trial = false;
    Returned returned = Returned::no;
    bool is_in_loop = false;
    bool has_recorded = false;
    bool has_aggregated = false;
    bool has_speculated = false;
    bool has_committed = false;
    bool has_empty_stack = false;
  };

  // Thrown where dead code uses a field whose type no probe can tell, to drop the statement.
  struct UnknownArguments {};

  // checker.cpp
  void check_unit(const Unit& unit);
  tree::Script finish();
  const Node& make(Node node);
  const Node& constant(Word number, Type type, const Location& where);
  const Node& literal(std::string text, const Location& where);
  const Node& wrap(Op op, Type type, const Node& operand);
  // Anything that an expression can be: also nothing, an action, or a step towards a field.
  const Node& anything(const Expression& expression);
  const Node& value(const Expression& expression);
  const Node& as_value(const Node& node);
  const Node& condition(const Expression& expression, std::string_view role);
  Word constant_value(const Expression& expression, std::string_view role);
  const Node& check_integer(const Expression& expression);
  const Node& check_real(const Expression& expression);
  const Node& check_character(const Expression& expression);

  // check_clause.cpp
  void check_item(const syntax::Clause& clause);
  const Node& check_statements(std::span<const syntax::Statement> statements,
                               const Location& where);
  const Node& check_statement(const syntax::Statement& statement);
  const Node& check_choice(const syntax::Statement& statement);
  const Node& check_branch(std::span<const syntax::Statement> statements, bool is_dead,
                           const Location& where);
  const Node& check_predicate(const Expression& predicate);

  // check_description.cpp
  void announce(const Unit& unit);
  void announce(const syntax::Name& description, LastPart last_part);
  tree::Description check_description(const syntax::Name& description, LastPart last_part);
  void add_tick(const tree::Description& description);
  bool may_fire(const tree::Description& description) const;
  void require_probes(std::span<const tree::Description> descriptions) const;
  void refuse_if_obstructed(const tree::Description& description) const;
  [[noreturn]] void refuse_unmatched(const tree::Description& description,
                                     std::string_view way_out) const;

  // check_declaration.cpp
  void check_item(const syntax::Declaration& declaration);
  void declare_typedef(const syntax::Name& name, Type type);
  void declare_variable(const syntax::Declarator& declarator, Type base, tree::Scope scope);
  std::vector<Parameter> key_parameters(const syntax::Derivation& keys);
  void declare(const syntax::Name& name, const Symbol& symbol);
  std::size_t add_variable(tree::Variable variable);

  // check_type.cpp
  Type base_type(std::span<const syntax::Specifier> specifiers, const Location& where);
  Type derived_type(Type base, std::span<const syntax::Derivation> derivations);
  Type array_type(Type element, const syntax::Derivation& array);
  void check_parameters(const syntax::Derivation& function);
  Type declared_type(const syntax::TypeName& name);
  Type abstract_type(const syntax::TypeName& name);

  // check_record.cpp
  Type tagged_type(const syntax::Specifier& specifier);
  void define_record(TypeInfo& record, const syntax::Specifier& specifier);
  Member check_member(const syntax::Declarator& declarator, Type base, const Location& where);
  void define_enumeration(TypeInfo& enumeration, const syntax::Specifier& specifier);

  // check_definition.cpp
  void check_item(const syntax::Inline& definition);
  void check_item(const syntax::Translator& definition);
  void try_definition(const Expression& body, Bindings bindings, Type type);
  const Node& expand(const Expression& body, Bindings bindings, Type type,
                     std::optional<Location> use);
  const Node& expand_inline(const Inline& definition, Expressions keys, const Expression& name);
  // What stands for an argument that is to be evaluated only once, by a node added to `stores`.
  const Node& evaluated_once(const Node& argument, Nodes& stores);
  const Node& after(const Nodes& stores, const Node& result);
  const Node& check_translation(const Expression& expression);
  const Node& translate_member(const Node& translation, const std::string& name,
                               const Location& where);
  const Node& translate_whole(const Node& translation);

  // check_function.cpp
  void check_item(const syntax::Function& /*definition*/) {}
  void declare_function(const syntax::Function& definition);
  // Null unless the name is that of one.
  const Function* find_function(const Expression& name) const;
  void try_uncalled_functions();
  void try_function(const Function& function, bool hides_variables);
  // Within a function, whose constant arguments may make nonsense of what they rule out.
  bool is_ruled_out_in_call() const { return clause_.is_dead && call_ != nullptr; }
  bool passes_on_parameter(const Expression& expression) const;
  std::vector<Parameter> parameters_of(const Function& function);
  const Node& call_function(const Function& function, const Expression& call);
  const Node& expand_function(const Function& function, const Nodes& arguments,
                              const Location& where);
  const Node& used_at(const Location& where, Node leaf);
  const Node& check_body(Call& call, const Location& where);
  const Node& check_return(const syntax::Statement& statement);
  const Node& unless_returned(const Node& statement);
  const Node& check_local(const syntax::Statement& statement);
  const Node& bind_local(const std::string& name, Type type, const Node& content,
                         Bindings& bindings);

  // check_library.cpp
  bool fires_on_trace(const tree::Clause& clause) const;
  void add_followers(const Followers& followers);
  void add_follower(const Unit& unit, std::span<const std::string> requirements,
                    const Location& use);
  bool require_for_library(const std::string& requirement, const Location& use);
  const Node& lacking_member(const Member& member, const Location& where);
  Type argument_record(std::string_view argument) const;
  // Null unless a library can stand in for a member of args[N] that the probes do not carry.
  const Node* library_member(const std::string& path, const Location& where);

  // check_name.cpp
  const Symbol* find_symbol(const std::string& name) const;
  const Builtin* find_builtin(std::string_view name) const;
  std::optional<std::size_t> find_variable(const Expression& name) const;
  bool is_undeclared(const Expression& name) const;
  const Node& check_name(const Expression& expression);
  const Node& variable_node(std::size_t index, Expressions keys, const Location& where);
  const Node* builtin_variable(const Expression& name);
  Nodes check_keys(Expressions keys, std::span<const Type> types, std::string_view owner,
                   const Location& where);
  const Node& convert_key(const Node& given, const Location& where, Type type,
                          std::string_view owner);
  std::vector<Type> key_types(Expressions keys, std::string_view owner);
  // Of a variable or a key that is not declared.
  Type inferred_type(const PlaceName& place, Type first);
  [[noreturn]] void refuse_undeclared(const Expression& name, bool has_keys = false) const;

  // check_arguments.cpp
  const Node& follow_path(std::string path, const Location& where);
  // Null unless one of the clause's probes carries it.
  const Node* field_at(const std::string& path, const Location& where);
  NamedArguments& named_arguments();
  const Node& unknown_path(std::string path, const Location& where);
  void discover_field(std::string_view path, const Location& where) const;
  void discover_calls() const;

  // check_requirement.cpp
  // Null unless the call is of recorded(), require() or refuse().
  const Node* check_requirement(const Builtin& builtin, const Expression& call);
  syntax::Name literal_argument(const Expression& call, std::size_t position);
  bool has_probes(const syntax::Name& description, bool is_required,
                  std::vector<const Signature*>& signatures);
  bool has_fact(const syntax::Name& fact, std::span<const Signature* const> signatures);
  std::optional<bool> has_named_argument(const Expression& call, bool is_required);
  bool is_recorded(const Expression& call, bool is_required);

  // check_field_text.cpp
  // The field's digits, in an event in which it is a number.
  const Node& number_as_text(const std::string& path, const Node& otherwise);
  const Node& check_field_text(const Expression& call);

  // check_access.cpp
  const Node& check_subscript(const Expression& expression);
  const Node& index_array(const Node& array, const Node& index, const Location& where);
  const Node& check_member_access(const Expression& expression);
  const Node& dereference(const Node& pointer, const Location& where);
  const Node& take_address(const Node& place, const Location& where);
  const Node& check_size_of(const Expression& expression);
  const Node& check_offset_of(const Expression& expression);

  // check_conversion.cpp
  // An array becomes a pointer to its first element; anything else stays as it is.
  const Node& decay(const Node& node);
  const Node& to_string(const Node& node);
  const Node& to_pointer(const Node& node);
  const Node& to_integer(const Node& node, Type type);
  const Node& changed_constant(Node node, Word number, Type type);
  const Node& to_real(const Node& node, Type type);
  // The same without a cast, so the script's author may not know that it has been an integer.
  const Node& implied_real(const Node& node, Type type, bool meets_threshold = false);
  // Null unless it reads an aggregation of integers, whose mean may have a fraction.
  const Node* reading_with_fraction(const Node& node);
  void tell_of_dropped_fractions();
  const Node& truncated(const Node& real, Type type);
  // A constant such as 1e6 as an integer. Anything else stays as it is.
  const Node& whole_if_possible(const Node& node);
  // As in an assignment. Null if the types are incompatible.
  const Node* convert(const Node& node, Type type);
  const Node& check_cast(const Expression& expression);

  // check_operator.cpp
  const Node& check_prefix(const Expression& expression);
  const Node& check_binary(const Expression& expression);
  const Node& check_logical(const Expression& expression);
  const Node& check_conditional(const Expression& expression);
  const Node& compare(tree::Arithmetic how, const Node& left, const Node& right,
                      const Expression& expression);
  const Node& offset_pointer(tree::Arithmetic how, const Node& left, const Node& right,
                             const Expression& expression);
  const Node& arithmetic(tree::Arithmetic how, const Node& left, const Node& right, Type type,
                         bool is_signed, const Location& where);
  const Node& real_arithmetic(tree::Arithmetic how, const Node& left, const Node& right,
                              const Expression& expression);
  const Node& scale(const Node& count, Type pointer, const Location& where);
  const Node& truth(const Node& node);
  void refuse_arithmetic_on_fields() const;

  // check_assignment.cpp
  const Node& check_assignment(const Expression& expression);
  const Node& assign(const Expression& to, const Node& given, const Location& where);
  const Node& check_update(const Expression& expression);
  const Node& check_step(const Expression& expression);
  // Declares the target with `type_if_new` if this is its first assignment.
  const Node& target(const Expression& expression, Type type_if_new);
  const Node& updated(const Expression& expression, Type type_if_new);
  void note_store(const Node& place, const Node& given, ValueFlow::How how);
  const Node& assign_character(const Node& place, const Node& character, const Location& where);

  // check_call.cpp
  const Node& check_call(const Expression& call);
  const Node& check_argument(const dtq::Parameter& parameter, const Builtin& builtin,
                             const Expression& argument);
  void add_arguments(const Builtin& builtin, Expressions arguments, Nodes& words, Action& action);
  Type result_type(const Builtin& builtin, const Nodes& words);
  void check_effect(const Builtin& builtin, const Location& where);
  const Node& traceable(const Node& node);

  // check_stack.cpp
  // A stack that is only printed is left out where the probes lack it.
  const Node& check_stack(const Builtin& builtin, const Expression& call, bool is_printed);
  const Node& stack_field(const std::string& field, bool is_printed, const Location& where);
  void note_missing_stack(const std::string& field, const Location& where);
  const Node* stack_variable(const Expression& name);
  // Null if the node is neither an address nor the name of one.
  const Node* name_of_address(const Node& address, AddressSpace space);
  // Null unless the statement is a call such as `stack()` or `func(arg0)`, which prints its value.
  const Node* check_printing_call(const Expression& statement);
  const Node& call_subroutine(std::string_view name, Nodes arguments, const Location& where);

  // check_format.cpp
  PrintFormat check_format(const Expression& format);
  void add_formatted(Expressions arguments, Nodes& words, Action& action);
  void add_report(Expressions arguments, Action& action);

  // check_row.cpp
  void add_cells(Expressions arguments, Nodes& words, Action& action);
  // Null unless the call is of as_duration() or its kin.
  const Node* check_cell_form(const Builtin& builtin, const Expression& call);

  // check_assertion.cpp
  const Node& check_assertion(const Builtin& builtin, const Expression& call);
  const Node& witness(const Expression& expression, const Node& node);

  // check_reading.cpp
  void add_reading(const dtq::Parameter& parameter, const Expression& argument, Nodes& words);
  // For code that is left out unchecked, but must not change what is printed at the end.
  void note_readings_in(const Expression& expression);
  const Node& check_loop(const syntax::Statement& loop);
  const Node& loop_over_keys(const syntax::Statement& loop);
  const Node& loop_over_frames(const syntax::Statement& loop, const Expression& stack);
  const Node& in_loop(const Node& statement);
  const Node& hidden_local(std::string_view name, Type type, const Location& where);

  // check_aggregation.cpp
  std::size_t aggregation_id(const Expression& name);
  const Node& check_aggregating(const Expression& assignment);
  Aggregator check_aggregator(const Builtin& builtin, const Expression& call,
                              const std::string& name, Nodes& operands);
  std::vector<Word> aggregator_parameters(const Builtin& builtin, const Expression& call,
                                          bool& is_real);
  bool has_real_value(std::size_t id) const;
  // One that only dead code assigns gets `keys_if_empty`.
  const AggregationSpec& assigned_spec(std::size_t id, const std::vector<Type>& keys_if_empty = {});

  const Options& options_;
  const Environment& environment_;
  Warnings& warnings_;
  FieldGuesses* guesses_;
  const WiderTypes& wider_types_;
  std::shared_ptr<TypeTable> types_;
  Type void_;
  Type int_;
  Type long_;
  Type size_;
  Type double_;
  Type string_;
  tree::Script script_;
  ValueFlow flow_{script_};
  WiderTypes needed_types_;
  // The integers that become doubles without a cast, and whether a constant is compared with each.
  std::vector<std::pair<const Node*, bool>> implied_reals_;
  // The strings that a number is added to.
  Nodes moved_strings_;

  std::map<std::string, Symbol> symbols_;
  std::map<std::string, Symbol> bundled_symbols_;
  std::multimap<std::string, Function> functions_;
  std::map<std::string, std::size_t> thread_variables_;
  std::map<std::string, std::size_t> local_variables_;
  // The typedefs and tags that the script itself has defined.
  std::set<std::string> own_types_;
  std::vector<Translator> translators_;
  std::vector<Aggregation> aggregations_;
  std::map<std::string, std::size_t> literal_ids_;
  // Checks that wait until every aggregation's keys are known.
  std::vector<std::function<void()>> deferred_;

  // "stack" and "ustack", if a statement leaves them out, and the first such statement.
  std::set<std::string> missing_stacks_;
  std::optional<Location> first_missing_stack_;

  // The descriptions whose probes may appear during the run.
  std::vector<ProbeName> awaited_;
  // Why a description can have no probes. That is an error only in a clause that can run.
  std::map<std::string, Obstacle> obstacles_;

  // The assertion whose condition is being checked: its operands, and what is known of them.
  std::set<const Expression*> watched_;
  std::vector<Witness> witnesses_;

  std::shared_ptr<NamedArguments> named_arguments_;

  const Unit* unit_ = nullptr;
  Bindings bindings_;
  Call* call_ = nullptr;
  std::set<const syntax::Function*> called_functions_;
  ClauseState clause_;
  // Inside an inline or a translator, the place where the script uses it.
  std::optional<Location> expansion_site_;
  // A dropped statement may have been the one to declare a variable.
  bool has_dropped_statement_ = false;
  std::size_t depth_ = 0;
  std::size_t total_weight_ = 0;
};

inline constexpr std::string_view cast_hint =
    "a cast such as `(int64_t)x` drops the fraction, and `(int64_t)round(x)` rounds it";

// Whether the node is the constant 0, which converts to any pointer and to a string.
bool is_null(const tree::Node& node);

// Whether evaluating the node assigns to anything.
bool has_stores(const tree::Node& node);

// Whether the node is a condition that is known to be false.
inline bool is_false(const tree::Node& node) {
  return node.is_constant() && node.value == 0;
}

// Whether the expression is `x`, `self->x` or `this->x`, and if so which.
bool is_name(const syntax::Expression& expression);
tree::Scope scope_of(const syntax::Expression& name);
std::string spelling_of(const syntax::Expression& name);

// Fails for a name of DTrace's that dtq cannot give, and says what to use instead.
void refuse_if_unavailable(const std::string& name, const Location& where);

[[noreturn]] void refuse_operands(const syntax::Expression& expression, Type left, Type right);

const Member& require_member(Type record, const std::string& name, const Location& where);

// Whether one pointer converts to the other without a cast.
bool are_compatible_pointers(Type left, Type right);

// The operator that "+", "<<" or "==" stands for.
tree::Arithmetic arithmetic_of(std::string_view spelling);

// Whether keys of these types can stand for each other.
bool are_alike_keys(std::span<const Type> left, std::span<const Type> right);

// Fails unless the call has as many arguments as the function takes.
void check_argument_count(const Builtin& builtin, const syntax::Expression& call);

}  // namespace dtq
