// stack(), func() and their kin. A stack is a field of the probe, and already text; so `caller` and
// `stackdepth` are worked out from that text, and `caller` is a name and not a number.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "compiler/check/checker.h"
#include "compiler/check/field_use.h"

namespace dtq {
namespace {

std::string field_of(std::string_view name) {
  return name.starts_with('u') || name.starts_with('j') ? "ustack" : "stack";
}

std::string describe_missing(const std::set<std::string>& fields) {
  if (fields.size() > 1) {
    return "stacks";
  }
  return fields.contains("stack") ? "kernel stacks" : "user stacks";
}

}  // namespace

const tree::Node& Checker::call_subroutine(std::string_view name, Nodes arguments,
                                           const Location& where) {
  const Builtin* builtin = find_builtin(name);
  return make({.op = Op::call,
               .type = (*types_)[builtin->result],
               .location = where,
               .operands = std::move(arguments),
               .builtin = builtin});
}

// One warning tells of all that a script's statements leave out.
void Checker::note_missing_stack(const std::string& field, const Location& where) {
  missing_stacks_.insert(field);
  if (first_missing_stack_) {
    return;
  }
  first_missing_stack_ = where;
  deferred_.emplace_back([this] {
    std::set<std::string> advice;
    for (const std::string& missing : missing_stacks_) {
      advice.insert(environment_.advice(missing));
    }
    advice.erase("");
    warnings_.add(*first_missing_stack_,
                  fmt::format("{} are left out where this {} does not hold them",
                              describe_missing(missing_stacks_), environment_.trace->format),
                  fmt::to_string(fmt::join(advice, "; ")));
  });
}

const tree::Node& Checker::stack_field(const std::string& field, bool is_printed,
                                       const Location& where) {
  const Type stack = types_->find("_stack");
  std::vector<const Signature*> traced = clause_.signatures;
  if (std::erase(traced, environment_.catalogue.own_signature()) > 0 && traced.empty()) {
    if (!clause_.is_dead && !clause_.has_empty_stack) {
      warnings_.add(where, "BEGIN, END, ERROR and tick-N have no traced thread's stack",
                    "`profile-N` samples the threads that are running");
    }
    clause_.has_empty_stack = true;
    return wrap(Op::retype, stack, literal("", where));
  }
  discover_field(field, where);
  const auto has_it = [&](const Signature* signature) { return signature->find(field) != nullptr; };
  if (is_printed && !std::ranges::all_of(traced, has_it)) {
    if (!clause_.is_dead) {
      note_missing_stack(field, where);
    }
    if (std::ranges::none_of(traced, has_it)) {
      return make({Op::sequence, void_, where});
    }
  }
  return make({.op = Op::field,
               .type = stack,
               .location = where,
               .value = is_printed ? tree::field_use::printed : tree::field_use::read,
               .name = field});
}

const tree::Node& Checker::check_stack(const Builtin& builtin, const Expression& call,
                                       bool is_printed) {
  const std::string field = field_of(builtin.name);
  Word frames =
      static_cast<Word>(field == "stack" ? options_.stack_frames : options_.user_stack_frames);
  frames = frames != 0 ? frames : std::numeric_limits<int>::max();
  if (call.operands.size() > 1) {
    frames = constant_value(call.operands[1], "the number of frames");
    if (frames <= 0) {
      fail(call.operands[1].location, "the number of frames must be 1 or more");
    }
  }
  if (call.operands.size() > 2 && constant_value(call.operands[2], "the size of the names") < 0) {
    fail(call.operands[2].location, "the size of the names cannot be negative");
  }
  const Node& whole = stack_field(field, is_printed, call.location);
  if (!whole.type.is_stack()) {
    return whole;
  }
  return call_subroutine(builtin.name, {&whole, &constant(frames, long_, call.location)},
                         call.location);
}

const tree::Node* Checker::stack_variable(const Expression& name) {
  const bool is_caller = name.text == "caller" || name.text == "ucaller";
  if (!is_caller && name.text != "stackdepth" && name.text != "ustackdepth") {
    return nullptr;
  }
  const Node& stack = stack_field(field_of(name.text), false, name.location);
  return &call_subroutine(is_caller ? "__caller" : "__depth", {&stack}, name.location);
}

const tree::Node* Checker::name_of_address(const Node& address, AddressSpace space) {
  if (address.type.is_symbol()) {
    return &address;
  }
  const Node& number = decay(address);
  if (!number.type.is_scalar()) {
    return nullptr;
  }
  return &call_subroutine(space == AddressSpace::kernel ? "__kernel_name" : "__user_name",
                          {&number}, address.location);
}

const tree::Node* Checker::check_printing_call(const Expression& statement) {
  const bool is_call = statement.kind == Expression::Kind::call &&
                       statement.operands[0].kind == Expression::Kind::identifier;
  const Builtin* builtin = is_call && find_function(statement.operands[0]) == nullptr
                               ? find_builtin(statement.operands[0].text)
                               : nullptr;
  const Type result =
      builtin != nullptr && !builtin->aggregates ? result_type(*builtin, {}) : void_;
  if (!result.is_stack() && !result.is_symbol()) {
    return nullptr;
  }
  check_argument_count(*builtin, statement);
  const Node& shown = result.is_stack() ? check_stack(*builtin, statement, true) : value(statement);
  const Builtin* trace = find_builtin("trace");
  check_effect({.name = builtin->name, .effect = trace->effect, .perform = trace->perform},
               statement.location);
  if (!shown.type.is_string()) {
    return &shown;
  }
  script_.actions.push_back({trace, {result}});
  return &make({.op = Op::call,
                .type = void_,
                .location = statement.location,
                .operands = {&shown},
                .index = script_.actions.size() - 1,
                .builtin = trace});
}

}  // namespace dtq
