// format_call(). At a call's entry its registers are noted, with the text of what they point to.
// The line itself is made only if the script asks for it.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/named_arguments.h"
#include "compiler/source/diagnostic.h"
#include "runtime/trace/arch/pointees.h"

namespace dtq {
namespace {

using tree::Arithmetic;
using tree::Context;
using tree::Node;
using tree::Scope;

constexpr std::size_t registers = std::tuple_size_v<CallRegisters>;

constexpr Word most_shown_bytes = 32 << 10;

std::optional<std::size_t> register_of_count(const Pointee& pointee, std::size_t position) {
  using enum Pointee::Count;
  if (pointee.count == next_argument || pointee.count == behind_next_argument) {
    return position + 1;
  }
  return pointee.count == first_argument ? std::optional<std::size_t>(0) : std::nullopt;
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

// One statement of a clause. Calls for which it is the same share that clause.
struct NamedArguments::MemoryNote {
  enum class Kind : std::uint8_t { keep, argument, outcome };

  bool is_return;
  Kind kind;
  std::size_t position;
  std::string_view pointee = {};
  // Places in Notes::kept, of the register and of the one that has its count.
  std::size_t kept = 0;
  std::size_t count_kept = 0;

  auto operator<=>(const MemoryNote&) const = default;
};

NamedArguments::Notes NamedArguments::make_notes() {
  const auto variable = [&](bool is_string) { return &nodes_.variable(Scope::thread, is_string); };
  Notes notes = {.entered = variable(true),
                 .shape = variable(false),
                 .outcome = variable(true),
                 .result = variable(false),
                 .error = variable(false)};
  for (std::size_t i = 0; i < registers; ++i) {
    notes.words.push_back(variable(false));
    notes.texts.push_back(variable(true));
    notes.kept.push_back(variable(false));
  }
  return notes;
}

const Node& NamedArguments::format_call(const Location& where, const Node* shown_bytes) {
  const CallProbes probes = nodes_.probes();
  nodes_.locate(where);
  if (nodes_.is_dead()) {
    return nodes_.text("");
  }
  if (probes.calls.empty() || probes.has_other_probes) {
    fail(where, "format_call() is only for `syscall` probes", "give those a clause of their own");
  }
  require("format_call()", probes.calls, false, where);
  if (shown_bytes != nullptr && (!shown_bytes->is_constant() || !shown_bytes->type.is_integer() ||
                                 shown_bytes->value < 1 || shown_bytes->value > most_shown_bytes)) {
    fail(where, fmt::format("format_call() shows a constant number of bytes, from 1 to {}",
                            most_shown_bytes));
  }
  Notes& notes = notes_ ? *notes_ : notes_.emplace(make_notes());
  notes.shown_bytes =
      std::max(notes.shown_bytes, shown_bytes != nullptr ? shown_bytes->value : usual_shown_bytes);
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
                               notes.error,
                               notes.outcome};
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
                       &nodes_.assign(*notes_->outcome, nodes_.text("")),
                       &nodes_.assign(*notes_->error, nodes_.choose(nodes_.presence(error), error,
                                                                    nodes_.number(-1)))});
}

// What a call fills in is read at its return, through registers that are kept from its entry.
std::vector<NamedArguments::MemoryNote> NamedArguments::memory_notes(
    const std::string& call) const {
  using Kind = MemoryNote::Kind;
  const bool is_logged = nodes_.convention().kind == CallConvention::Kind::logged;
  const bool reads_at_return = notes_->returns.contains(call) && nodes_.has_memory(call, true);
  std::vector<MemoryNote> notes;
  std::map<std::size_t, std::size_t> places;
  const auto keep = [&](std::size_t position) {
    const auto [place, is_new] = places.try_emplace(position, places.size());
    if (is_new) {
      notes.push_back({false, Kind::keep, position, {}, place->second});
    }
    return place->second;
  };
  const auto add_at_return = [&](Kind kind, std::size_t position, const Pointee& pointee) {
    const std::size_t kept = keep(position);
    const std::optional<std::size_t> count = register_of_count(pointee, position);
    notes.push_back({true, kind, position, pointee.name, kept, count ? keep(*count) : 0});
  };
  for (const CallParameter& parameter : every_parameter(nodes_, call)) {
    if (parameter.pointee == nullptr) {
      continue;
    }
    const bool has_own_text = is_logged && (parameter.type->form == ArgumentForm::address ||
                                            parameter.type->form == ArgumentForm::integer);
    const Pointee& pointee = has_own_text ? *find_pointee("logged") : *parameter.pointee;
    if (!parameter.is_filled_in && nodes_.has_memory(call)) {
      notes.push_back({false, Kind::argument, parameter.position, pointee.name});
    }
    if (reads_at_return && parameter.is_filled_in) {
      add_at_return(Kind::argument, parameter.position, pointee);
    } else if (reads_at_return && !pointee.outcome.empty()) {
      add_at_return(Kind::outcome, parameter.position, *find_pointee(pointee.outcome));
    }
  }
  return notes;
}

const Node& NamedArguments::note_memory(const MemoryNote& note) {
  const Notes& notes = *notes_;
  if (note.kind == MemoryNote::Kind::keep) {
    return nodes_.block({&nodes_.assign(*notes.kept[note.kept], nodes_.argument(note.position))});
  }
  const Pointee& pointee = *find_pointee(note.pointee);
  const Node& result = note.is_return ? nodes_.argument(0) : nodes_.number(PointeeUse::no_result);
  const Node* count = pointee.count == Pointee::Count::one ? &nodes_.number(1) : &result;
  if (const std::optional<std::size_t> position = register_of_count(pointee, note.position)) {
    count = note.is_return ? notes.kept[note.count_kept] : &nodes_.argument(*position);
  }
  const bool is_outcome = note.kind == MemoryNote::Kind::outcome;
  const Node& text = is_outcome ? *notes.outcome : *notes.texts[note.position];
  const Node& made =
      nodes_.call("__format memory",
                  {note.is_return ? notes.kept[note.kept] : &nodes_.argument(note.position), count,
                   &nodes_.text(std::string(note.pointee)), &nodes_.number(notes.shown_bytes),
                   &result, &text, &nodes_.number(is_outcome ? 1 : 0)});
  return nodes_.block({&nodes_.assign(text, made)});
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

  std::map<MemoryNote, std::set<std::string>> groups;
  for (const std::string& call : notes.calls) {
    for (const MemoryNote& note : memory_notes(call)) {
      groups[note].insert(call);
    }
  }
  for (const auto& [note, calls] : groups) {
    to.push_back(nodes_.clause(calls, note.is_return, note_memory(note)));
  }
}

}  // namespace dtq
