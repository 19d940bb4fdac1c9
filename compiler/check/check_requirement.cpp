// Questions about the trace. All but present() are settled while the script is checked, so that
// what they guard is dropped before the plan looks for missing facts.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/check/checker.h"
#include "compiler/check/field_use.h"
#include "compiler/check/named_arguments.h"

namespace dtq {
namespace {

constexpr std::array<std::string_view, 12> facts = {
    "timestamp", "walltimestamp", "vtimestamp", "cpu",    "ppid", "uid",
    "gid",       "memory",        "stack",      "ustack", "lgrp", "chip"};

[[noreturn]] void refuse_fact(const Location& where, std::string_view function) {
  fail(where, fmt::format("{}() takes the name of a fact, as a string literal", function),
       fmt::format(R"(they are "{}", fields such as "args->name", and probes such as "io:::start")",
                   fmt::join(facts, "\", \"")));
}

bool is_description(std::string_view text) {
  return !text.starts_with("args") && text.find(':') != std::string_view::npos;
}

tree::Node as_test(tree::Node field) {
  if (field.op != tree::Op::field) {
    fail(field.location, "present() takes a field of the event",
         "such as `args->name`, `args[0]`, `arg2` or `ppid`");
  }
  field.value = tree::field_use::tested;
  return field;
}

std::string describe(const std::string& fact) {
  if (fact == "stack" || fact == "ustack") {
    return fact == "stack" ? "kernel stacks" : "user stacks";
  }
  if (fact == "memory") {
    return "the process's memory";
  }
  return fact == "timestamp" ? "timestamps" : "`" + fact + "`";
}

}  // namespace

const tree::Node* Checker::check_requirement(const Builtin& builtin, const Expression& call) {
  if (builtin.name == "recorded") {
    return &constant(is_recorded(call, false) ? 1 : 0, int_, call.location);
  }
  if (builtin.name == "is_live") {
    return &constant(environment_.trace && !environment_.trace->is_live ? 0 : 1, int_,
                     call.location);
  }
  if (builtin.name == "present") {
    const Node& field = value(call.operands[1]);
    const Node* test = named_arguments().test_for(field);
    return test != nullptr ? test : &wrap(Op::retype, int_, make(as_test(field)));
  }
  if (builtin.name == "format_call") {
    return &named_arguments().format_call(
        call.location, call.operands.size() > 1 ? &value(call.operands[1]) : nullptr);
  }
  if (builtin.name == "field_text") {
    return &check_field_text(call);
  }
  if (builtin.name == "require") {
    is_recorded(call, !clause_.is_dead);
  } else if (builtin.name == "refuse") {
    const syntax::Name message = literal_argument(call, 1);
    if (!clause_.is_dead) {
      fail(call.location, message.text);
    }
  } else {
    return nullptr;
  }
  return &make({Op::sequence, void_, call.location});
}

syntax::Name Checker::literal_argument(const Expression& call, std::size_t position) {
  const Expression& argument = call.operands[position];
  const std::string& function = call.operands[0].text;
  if (argument.kind == Expression::Kind::string) {
    return {argument.text, argument.location};
  }
  if (argument.kind == Expression::Kind::call && argument.operands.size() == 3 &&
      argument.operands[0].text == "strjoin") {
    return {literal_argument(argument, 1).text + literal_argument(argument, 2).text,
            argument.location};
  }
  if (const Node& node = value(argument); node.op == Op::literal) {
    return {node.name, argument.location};
  }
  if (function != "refuse" && position == 1) {
    refuse_fact(argument.location, function);
  }
  fail(argument.location, fmt::format("{}() takes a string literal here", function));
}

bool Checker::is_recorded(const Expression& call, bool is_required) {
  const syntax::Name fact = literal_argument(call, 1);
  std::vector<const Signature*> signatures;
  if (is_description(fact.text) && call.operands.size() == 2) {
    return has_probes(fact, is_required, signatures);
  }
  if (!fact.text.starts_with("args") && std::ranges::count(facts, fact.text) == 0) {
    refuse_fact(fact.location, call.operands[0].text);
  }
  if (call.operands.size() == 2) {
    signatures = clause_.signatures;
  } else if (!has_probes(literal_argument(call, 2), is_required, signatures)) {
    return false;
  }
  if (const std::optional<bool> answer = has_named_argument(call, is_required)) {
    return *answer;
  }
  if (has_fact(fact, signatures)) {
    return true;
  }
  if (is_required) {
    fail(fact.location,
         fmt::format("this {} does not hold {}",
                     environment_.trace ? environment_.trace->format : "run", describe(fact.text)),
         environment_.trace ? environment_.advice(fact.text) : "");
  }
  return false;
}

// Nothing unless the fact is an argument of some of the system calls.
std::optional<bool> Checker::has_named_argument(const Expression& call, bool is_required) {
  const std::vector<tree::Description> descriptions =
      call.operands.size() == 2
          ? clause_.descriptions
          : std::vector{check_description(literal_argument(call, 2), LastPart::name)};
  return named_arguments().is_recorded(literal_argument(call, 1), descriptions, is_required);
}

// Adds the signatures of the probes that it finds.
bool Checker::has_probes(const syntax::Name& description, bool is_required,
                         std::vector<const Signature*>& signatures) {
  announce(description, LastPart::name);
  const tree::Description checked = check_description(description, LastPart::name);
  for (const ProbeId probe : checked.probes) {
    signatures.push_back(environment_.catalogue[probe].signature);
  }
  if (is_required && !may_fire(checked)) {
    refuse_if_obstructed(checked);
    refuse_unmatched(checked, "");
  }
  return may_fire(checked);
}

bool Checker::has_fact(const syntax::Name& fact, std::span<const Signature* const> signatures) {
  const std::string& name = fact.text;
  const std::optional<TraceInfo>& trace = environment_.trace;
  if (name == "timestamp") {
    return !trace || trace->has_timestamps;
  }
  if (name == "walltimestamp") {
    return !trace || trace->wall_clock_offset.has_value();
  }
  if (!signatures.empty()) {
    discover_field(name, fact.location);
  }
  return std::ranges::all_of(signatures, [&](const Signature* signature) {
    return name == "memory" ? signature->has_memory : signature->find(name) != nullptr;
  });
}

}  // namespace dtq
