#include "compiler/check/call_nodes.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <limits>

#include "compiler/check/checker.h"
#include "compiler/check/field_use.h"
#include "runtime/base/glob.h"
#include "runtime/trace/arch/syscall_table.h"

namespace dtq {
namespace {

using tree::Arithmetic;
using tree::Node;
using tree::Op;

// Every machine has it.
constexpr const char* usual_call = "exit_group";

ProbeName probe_of(const std::string& call, bool is_return) {
  return {"syscall", call.empty() ? "" : "vmlinux", call, is_return ? "return" : "entry"};
}

void add(const ProbeName& probe, CallProbes& to) {
  to.calls.insert(probe.function);
  if (probe.name == "return") {
    to.returns.insert(probe.function);
  }
}

// Whether the trace's calls come by number, with no sign of 32-bit programs until one runs.
bool may_gain_calls(const Environment& environment) {
  const Catalogue& catalogue = environment.catalogue;
  const std::optional<ProbeId> usual = catalogue.find(probe_of(usual_call, false));
  return usual && catalogue[*usual].signature->find(narrow_call_field) != nullptr &&
         environment.trace && environment.trace->recorded_from.empty() &&
         !environment.trace->is_live;
}

void add_future_calls(const ProbeName& pattern, const Catalogue& catalogue, CallProbes& to) {
  for (const std::string& call : usual_calls()) {
    for (const bool is_return : {false, true}) {
      const ProbeName probe = probe_of(call, is_return);
      if (pattern_matches(pattern, probe) && !catalogue.find(probe)) {
        add(probe, to);
      }
    }
  }
}

}  // namespace

const std::set<std::string>& usual_calls() {
  static const std::set<std::string> calls = [] {
    const std::vector<std::string> names = SyscallTable::usual_names();
    return std::set(names.begin(), names.end());
  }();
  return calls;
}

const Environment& CallNodes::environment() const {
  return checker_->environment_;
}

CallProbes CallNodes::probes_of(std::span<const tree::Description> descriptions) const {
  const Catalogue& catalogue = environment().catalogue;
  checker_->discover_calls();
  CallProbes found;
  for (const tree::Description& description : descriptions) {
    bool has_calls = false;
    for (const ProbeId probe : Enabling{description.pattern}.matches_in(catalogue)) {
      if (catalogue[probe].name.provider == "syscall") {
        add(catalogue[probe].name, found);
        has_calls = true;
      } else {
        found.has_other_probes = true;
      }
    }
    const std::string& function = description.pattern.function;
    found.has_every_call |= has_calls && (function.empty() || function == "*");
    if (has_calls && (function.empty() || !is_literal(function)) && may_gain_calls(environment())) {
      add_future_calls(description.pattern, catalogue, found);
    }
  }
  return found;
}

const Signature* CallNodes::signature_of(const std::string& call, bool is_return) const {
  const std::optional<ProbeId> probe = environment().catalogue.find(probe_of(call, is_return));
  return probe ? environment().catalogue[*probe].signature : nullptr;
}

CallConvention CallNodes::convention(bool is_narrow) const {
  using enum CallConvention::Kind;
  const std::optional<TraceInfo>& trace = environment().trace;
  if (!trace) {
    return {};
  }
  if (trace->format.starts_with("strace") || trace->recorded_from.starts_with("strace")) {
    return {logged, trace->architecture};
  }
  return {is_narrow ? narrow : native, trace->architecture};
}

bool CallNodes::tells_narrow_calls(const std::string& call) const {
  const Signature* signature = signature_of(call);
  return signature != nullptr ? signature->find(narrow_call_field) != nullptr
                              : may_gain_calls(environment());
}

// A call that is yet to appear is like any other.
bool CallNodes::has_memory(const std::string& call, bool is_return) const {
  const Signature* signature = signature_of(call, is_return);
  if (signature == nullptr && may_gain_calls(environment())) {
    signature = signature_of(usual_call, is_return);
  }
  return signature != nullptr && signature->has_memory;
}

CallProbes CallNodes::probes() const {
  return probes_of(checker_->clause_.descriptions);
}

bool CallNodes::is_dead() const {
  return checker_->clause_.is_dead;
}

bool CallNodes::is_library() const {
  return checker_->unit_->is_bundled_library;
}

std::size_t CallNodes::longest_string() const {
  return checker_->options_.longest_string();
}

const Node& CallNodes::make(Op op, std::string_view type, Nodes operands) {
  return checker_->make({op, (*checker_->types_)[type], where_, std::move(operands)});
}

const Node& CallNodes::number(Word value) {
  return checker_->constant(value, checker_->long_, where_);
}

const Node& CallNodes::text(std::string value) {
  return checker_->literal(std::move(value), where_);
}

const Node& CallNodes::context(tree::Context which) {
  return checker_->make({.op = Op::context,
                         .type = checker_->string_,
                         .location = where_,
                         .index = static_cast<std::size_t>(which)});
}

const Node& CallNodes::field(std::string name) {
  return checker_->make(
      {.op = Op::field, .type = checker_->long_, .location = where_, .name = std::move(name)});
}

const Node& CallNodes::presence(Node field) {
  field.value = tree::field_use::tested;
  return make(Op::retype, "int", {&checker_->make(std::move(field))});
}

const Node& CallNodes::variable(tree::Scope scope, bool is_string) {
  const std::string unique = fmt::format("call {}", checker_->script_.variables.size());
  const Type type = is_string ? checker_->string_ : checker_->long_;
  return checker_->variable_node(checker_->add_variable({unique, scope, type, where_}), {}, where_);
}

const Node& CallNodes::combine(Arithmetic how, const Node& left, const Node& right) {
  return checker_->arithmetic(how, left, right, checker_->long_, false, where_);
}

// Strings that are equal have one id.
const Node& CallNodes::equal(const Node& left, const Node& right) {
  return checker_->arithmetic(Arithmetic::equal, left, right, checker_->int_, false, where_);
}

const Node& CallNodes::is_this_call(const Node& variable, const CallProbes& probes) {
  const Node& is_named = equal(variable, context(tree::Context::function));
  if (!probes.has_other_probes) {
    return is_named;
  }
  const Node& is_call = equal(context(tree::Context::provider), text("syscall"));
  return make(Op::logical_and, "int", {&is_call, &is_named});
}

const Node& CallNodes::choose(const Node& test, const Node& then, const Node& otherwise) {
  return checker_->make({Op::conditional, then.type, where_, {&test, &then, &otherwise}});
}

const Node& CallNodes::call(std::string_view function, Nodes arguments) {
  return checker_->call_subroutine(function, std::move(arguments), where_);
}

const Node& CallNodes::assign(const Node& variable, const Node& value) {
  return checker_->make({Op::assign, variable.type, where_, {&variable, &value}});
}

const Node& CallNodes::block(Nodes statements) {
  return make(Op::sequence, "void", std::move(statements));
}

const Node& CallNodes::after(const Node& statement, const Node& result) {
  return checker_->make({Op::sequence, result.type, where_, {&statement, &result}});
}

// The first release recorded registers as they were.
const Node& CallNodes::narrowed(const Node& value, ArgumentWidth width) {
  if (width == ArgumentWidth::word) {
    return value;
  }
  const Node& low =
      make(Op::narrow, width == ArgumentWidth::signed_int ? "int32_t" : "uint32_t", {&value});
  const Node& whole = make(Op::retype, "int64_t", {&low});
  if (width != ArgumentWidth::id) {
    return whole;
  }
  return choose(equal(whole, number(std::numeric_limits<std::uint32_t>::max())), number(-1), whole);
}

const Node& CallNodes::value_of(const CallParameter& parameter) {
  using enum CallParameter::Place;
  const std::size_t first = parameter.position;
  switch (parameter.place) {
    case one_register:
      return narrowed(argument(first), parameter.width);
    case low_then_high:
    case high_then_low: {
      const std::size_t high = parameter.place == low_then_high ? 1 : 0;
      return combine(Arithmetic::bit_or,
                     combine(Arithmetic::shift_left, argument(first + high), number(32)),
                     narrowed(argument(first + 1 - high), ArgumentWidth::unsigned_int));
    }
    case structure:
      return make(Op::dereference, "int64_t", {&argument(first)});
    case implied:
      return number(AT_FDCWD);
    case unknown:
      break;
  }
  return fault("int64_t");
}

const Node& CallNodes::fault(std::string_view type) {
  return make(Op::not_null, type, {&number(0)});
}

tree::Clause CallNodes::clause(const std::set<std::string>& calls, bool is_return,
                               const Node& body) const {
  const Catalogue& catalogue = environment().catalogue;
  tree::Clause clause = {.descriptions = {}, .body = &body, .is_library = true};
  for (const std::string& call : calls) {
    tree::Description description = {probe_of(call, is_return), body.location};
    if (call.empty()) {
      description.probes = Enabling{description.pattern}.matches_in(catalogue);
    } else if (const std::optional<ProbeId> probe = catalogue.find(description.pattern)) {
      description.probes = {*probe};
    }
    clause.descriptions.push_back(std::move(description));
  }
  return clause;
}

}  // namespace dtq
