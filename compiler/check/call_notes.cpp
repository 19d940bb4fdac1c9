// format_call(). At a call's entry its registers are noted, with the text of what they point to.
// The line itself is made only if the script asks for it.
#include <algorithm>

#include "compiler/check/named_arguments.h"
#include "compiler/source/diagnostic.h"

namespace dtq {
namespace {

using tree::Arithmetic;
using tree::Context;
using tree::Node;
using tree::Scope;

constexpr std::size_t registers = std::tuple_size_v<CallRegisters>;

bool is_filled_in(ArgumentForm form) {
  return form >= ArgumentForm::output;
}

bool is_shown(ArgumentForm form) {
  return form >= ArgumentForm::path && form != ArgumentForm::integer;
}

// Also as a 32-bit program passes them.
std::vector<CallParameter> every_parameter(const CallNodes& nodes, const std::string& call) {
  std::vector<CallParameter> all;
  for (const bool is_narrow : {false, nodes.tells_narrow_calls(call)}) {
    if (const auto parameters = parameters_of(call, nodes.convention(is_narrow))) {
      all.insert(all.end(), parameters->begin(), parameters->end());
    }
  }
  return all;
}

}  // namespace

NamedArguments::Notes NamedArguments::make_notes() {
  const auto variable = [&](bool is_string) { return &nodes_.variable(Scope::thread, is_string); };
  Notes notes = {.entered = variable(true),
                 .shape = variable(false),
                 .output = variable(false),
                 .result = variable(false),
                 .error = variable(false)};
  for (std::size_t i = 0; i < registers; ++i) {
    notes.words.push_back(variable(false));
    notes.texts.push_back(variable(true));
  }
  return notes;
}

const Node& NamedArguments::format_call(const Location& where) {
  const CallProbes probes = nodes_.probes();
  nodes_.locate(where);
  if (nodes_.is_dead()) {
    return nodes_.text("");
  }
  if (probes.calls.empty() || probes.has_other_probes) {
    fail(where, "format_call() is only for `syscall` probes", "give those a clause of their own");
  }
  require("format_call()", probes.calls, false, where);
  Notes& notes = notes_ ? *notes_ : notes_.emplace(make_notes());
  notes.calls.insert(probes.calls.begin(), probes.calls.end());
  notes.returns.insert(probes.returns.begin(), probes.returns.end());
  notes.has_every_call |= probes.has_every_call;
  notes.has_every_return |= probes.has_every_call && probes.returns == probes.calls;

  const Node& is_return = nodes_.equal(nodes_.context(Context::name), nodes_.text("return"));
  CallNodes::Nodes operands = {&nodes_.context(Context::function),
                               &nodes_.text(std::string(nodes_.convention().machine)),
                               &nodes_.number(static_cast<Word>(nodes_.convention().kind)),
                               &nodes_.is_this_call(*notes.entered, probes),
                               notes.shape,
                               &is_return,
                               notes.result,
                               notes.error};
  operands.insert(operands.end(), notes.words.begin(), notes.words.end());
  operands.insert(operands.end(), notes.texts.begin(), notes.texts.end());
  return nodes_.call("__format call", std::move(operands));
}

const Node& NamedArguments::note_registers(bool tells_narrow_calls) {
  const Notes& notes = *notes_;
  CallNodes::Nodes statements = {&nodes_.assign(*notes.entered, nodes_.context(Context::function))};
  const Node* shape =
      tells_narrow_calls ? &nodes_.presence(nodes_.field(narrow_call_field)) : &nodes_.number(0);
  for (std::size_t i = registers; i-- > 0;) {
    const Node& argument = nodes_.argument(i);
    const Node& is_known = nodes_.presence(argument);
    statements.push_back(
        &nodes_.assign(*notes.words[i], nodes_.choose(is_known, argument, nodes_.number(0))));
    statements.push_back(&nodes_.assign(*notes.texts[i], nodes_.text("")));
    shape = &nodes_.combine(Arithmetic::bit_or,
                            nodes_.choose(is_known, nodes_.number(1), nodes_.number(0)),
                            nodes_.combine(Arithmetic::shift_left, *shape, nodes_.number(1)));
  }
  statements.push_back(&nodes_.assign(*notes.shape, *shape));
  return nodes_.block(std::move(statements));
}

// An error that the trace cannot name is -1.
const Node& NamedArguments::note_result() {
  const Node& error = nodes_.field("errno");
  return nodes_.block({&nodes_.assign(*notes_->result, nodes_.argument(0)),
                       &nodes_.assign(*notes_->error, nodes_.choose(nodes_.presence(error), error,
                                                                    nodes_.number(-1)))});
}

const Node& NamedArguments::note_memory(ArgumentForm form, std::size_t position, bool is_return) {
  const Notes& notes = *notes_;
  if (is_filled_in(form) && !is_return) {
    return nodes_.block({&nodes_.assign(*notes.output, nodes_.argument(position))});
  }
  const bool has_size = form == ArgumentForm::input || form == ArgumentForm::socket_address;
  const Node* size = has_size ? &nodes_.argument(position + 1) : &nodes_.number(0);
  const Node& text =
      nodes_.call("__format memory", {is_return ? notes.output : &nodes_.argument(position),
                                      is_return ? &nodes_.argument(0) : size,
                                      &nodes_.number(static_cast<Word>(form))});
  return nodes_.block({&nodes_.assign(*notes.texts[position], text)});
}

void NamedArguments::add_note_takers(std::vector<tree::Clause>& to) {
  const Notes& notes = *notes_;
  nodes_.locate(notes.entered->location);
  const bool tells_narrow_calls = std::ranges::any_of(
      notes.calls, [&](const std::string& call) { return nodes_.tells_narrow_calls(call); });
  const std::set<std::string> every = {""};
  if (!notes.returns.empty()) {
    to.push_back(
        nodes_.clause(notes.has_every_return ? every : notes.returns, true, note_result()));
  }
  to.push_back(nodes_.clause(notes.has_every_call ? every : notes.calls, false,
                             note_registers(tells_narrow_calls)));

  // By form, register, and whether it is at the return.
  std::map<std::tuple<ArgumentForm, std::size_t, bool>, std::set<std::string>> groups;
  for (const std::string& call : notes.calls) {
    for (const CallParameter& parameter : every_parameter(nodes_, call)) {
      const ArgumentForm form = parameter.type->form;
      const bool is_late = is_filled_in(form);
      if (is_shown(form) && nodes_.has_memory(call, is_late) &&
          (!is_late || notes.returns.contains(call))) {
        groups[{form, parameter.position, false}].insert(call);
        groups[{form, parameter.position, is_late}].insert(call);
      }
    }
  }
  for (const auto& [key, calls] : groups) {
    const auto [form, position, is_return] = key;
    to.push_back(nodes_.clause(calls, is_return, note_memory(form, position, is_return)));
  }
}

}  // namespace dtq
