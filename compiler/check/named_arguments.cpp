#include "compiler/check/named_arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "compiler/source/diagnostic.h"

namespace dtq {
namespace {

using tree::Context;
using tree::Node;
using tree::Scope;

constexpr std::string_view prefix = "args->";

// What the calls of a clause make of one name.
struct Holders {
  std::set<std::string> calls;
  bool is_string = false;
};

Holders holders_of(std::string_view path, const CallProbes& probes) {
  Holders holders;
  for (const std::string& call : path.starts_with(prefix) ? probes.calls : holders.calls) {
    if (const auto argument = find_named_argument(call, path.substr(prefix.size()))) {
      holders.calls.insert(call);
      holders.is_string = argument->type->is_string();
    }
  }
  return holders;
}

// Calls for which this is the same can share a clause.
auto whereabouts(const CallNodes& nodes, const std::string& call, std::string_view name) {
  const auto in = [&](bool is_narrow) {
    const CallParameter argument = *find_named_argument(call, name, nodes.convention(is_narrow));
    return std::tuple(argument.place, argument.position, argument.width);
  };
  return std::pair(in(false), in(nodes.tells_narrow_calls(call)));
}

// Gives what `use` makes of the argument, for a 32-bit program or for any other.
template <typename Use>
const Node& for_each_convention(CallNodes& nodes, const std::string& call, std::string_view name,
                                Use use) {
  const auto in = [&](bool is_narrow) -> const Node& {
    return use(nodes.value_of(*find_named_argument(call, name, nodes.convention(is_narrow))));
  };
  const auto [native, narrow] = whereabouts(nodes, call, name);
  return native == narrow
             ? in(false)
             : nodes.choose(nodes.presence(nodes.field(narrow_call_field)), in(true), in(false));
}

}  // namespace

std::optional<std::string> NamedArguments::obstacle(const std::set<std::string>& calls,
                                                    bool is_string) const {
  bool has_memory = false;
  for (const std::string& call : calls) {
    if (nodes_.signature_of(call) == nullptr && nodes_.signature_of(call, true) != nullptr) {
      return fmt::format("`syscall::{}:entry`", call);
    }
    has_memory |= nodes_.has_memory(call);
  }
  return is_string && !has_memory ? std::optional("the strings of system calls") : std::nullopt;
}

void NamedArguments::require(std::string_view what, const std::set<std::string>& calls,
                             bool is_string, const Location& where) const {
  const std::optional<std::string> lacked = obstacle(calls, is_string);
  if (lacked && !nodes_.is_dead()) {
    const Environment& environment = nodes_.environment();
    fail(where,
         fmt::format("{} is worked out from {}, which this {} does not hold", what, *lacked,
                     environment.trace ? environment.trace->format : "run"),
         environment.advice(obstacle(calls, false) ? "syscall" : "memory"));
  }
}

const Node* NamedArguments::read(const std::string& path, const Node* field,
                                 const Location& where) {
  const CallProbes probes = nodes_.probes();
  Holders holders = holders_of(path, probes);
  // A library makes do with whichever of its calls the trace has.
  if (holders.calls.empty() && (!nodes_.is_library() || probes.calls.empty() || field != nullptr ||
                                !path.starts_with(prefix))) {
    return nullptr;
  }
  if (holders.calls.empty()) {
    holders.is_string = holders_of(path, {.calls = usual_calls()}).is_string;
  }
  if (field == nullptr && !nodes_.is_library()) {
    require("`" + path + "`", holders.calls, holders.is_string, where);
  }
  nodes_.locate(where);
  const bool is_always_there =
      probes.returns.empty() && !probes.has_other_probes && holders.calls == probes.calls;
  const Node* argument = is_always_there && !holders.is_string
                             ? read_in_place(path.substr(prefix.size()), probes)
                             : nullptr;
  if (argument == nullptr) {
    argument = &read_kept(path, holders.is_string, probes, holders.calls);
  }
  return field != nullptr ? &or_field(*argument, *field) : argument;
}

// Null unless all of the calls have it in the same register.
const Node* NamedArguments::read_in_place(std::string_view name, const CallProbes& probes) {
  const std::string& first = *probes.calls.begin();
  const auto [native, narrow] = whereabouts(nodes_, first, name);
  const auto [place, position, width] = native;
  const auto is_alike = [&, wanted = std::pair(native, native)](const std::string& call) {
    return whereabouts(nodes_, call, name) == wanted;
  };
  if (place != CallParameter::Place::one_register || !std::ranges::all_of(probes.calls, is_alike)) {
    return nullptr;
  }
  const Node& value = nodes_.value_of(*find_named_argument(first, name, nodes_.convention()));
  tests_[&value] = &nodes_.presence(nodes_.argument(position));
  return &value;
}

const Node& NamedArguments::read_kept(const std::string& path, bool is_string,
                                      const CallProbes& probes,
                                      const std::set<std::string>& calls) {
  // A script that has no thread's variable needs no order among its events. But live, only such a
  // variable tells which one register a pointer came from, so that no other is followed.
  const Scope scope = probes.returns.empty() && !nodes_.is_live() ? Scope::local : Scope::thread;
  const auto [entry, is_new] = kept_.try_emplace({path.substr(prefix.size()), scope});
  Keeping& keeping = entry->second;
  if (is_new) {
    keeping = {&nodes_.variable(scope, is_string), &nodes_.variable(scope, true),
               &nodes_.variable(scope, true)};
  }
  if (!nodes_.is_dead()) {
    keeping.calls.insert(calls.begin(), calls.end());
  }
  const Node& is_shown = nodes_.is_this_call(*keeping.shown, probes);
  std::string advice = is_string && !nodes_.is_live() ? nodes_.environment().advice("memory") : "";
  if (advice.size() > nodes_.longest_string()) {
    advice.clear();
  }
  const Node& lack = nodes_.call("__lack argument", {&nodes_.is_this_call(*keeping.entered, probes),
                                                     &nodes_.text(path), &nodes_.text(advice)});
  const Node& value = nodes_.after(nodes_.choose(is_shown, nodes_.block({}), lack), *keeping.value);
  tests_[&value] = &is_shown;
  return value;
}

const Node& NamedArguments::or_field(const Node& argument, const Node& field) {
  if (field.op != tree::Op::field || field.type.is_string() != argument.type.is_string() ||
      field.type.is(TypeKind::floating)) {
    fail(field.location, "this has one type in system calls, and another in the other probes",
         "give them separate clauses");
  }
  const Node& is_call = nodes_.equal(nodes_.context(Context::provider), nodes_.text("syscall"));
  const Node& value = nodes_.choose(is_call, argument, field);
  tests_[&value] = &nodes_.choose(is_call, *tests_[&argument], nodes_.presence(field));
  return value;
}

std::vector<std::string> NamedArguments::paths() const {
  std::vector<std::string> all;
  for (const std::string& call : nodes_.probes().calls) {
    for (const CallParameter& argument : named_arguments_of(call)) {
      all.push_back(fmt::format("{}{}", prefix, argument.name));
    }
  }
  return all;
}

const Node* NamedArguments::test_for(const Node& value) const {
  const auto found = tests_.find(&value);
  return found == tests_.end() ? nullptr : found->second;
}

std::optional<bool> NamedArguments::is_recorded(const syntax::Name& path,
                                                std::span<const tree::Description> descriptions,
                                                bool is_required) const {
  const Holders holders = holders_of(path.text, nodes_.probes_of(descriptions));
  if (holders.calls.empty()) {
    return std::nullopt;
  }
  if (is_required) {
    require("`" + path.text + "`", holders.calls, holders.is_string, path.location);
  }
  return !obstacle(holders.calls, holders.is_string);
}

// A fault ends a library's clause in silence, and leaves `shown` unset. A string that is NULL is as
// good as none.
const Node& NamedArguments::keeper(const Keeping& keeping, std::string_view name,
                                   const std::string& call) {
  const Node& function = nodes_.context(Context::function);
  const Node& nothing = nodes_.text("");
  const auto keep = [&](const Node& value) -> const Node& {
    const bool is_string = keeping.value->type.is_string();
    const Node* kept = &value;
    if (is_string) {
      kept =
          nodes_.has_memory(call) ? &nodes_.call("__copy_name", {kept}) : &nodes_.fault("string");
    }
    const Node& store = nodes_.block(
        {&nodes_.assign(*keeping.value, *kept), &nodes_.assign(*keeping.shown, function)});
    return is_string ? nodes_.choose(value, store,
                                     nodes_.block({&nodes_.assign(*keeping.entered, nothing)}))
                     : store;
  };
  return nodes_.block({&nodes_.assign(*keeping.entered, function),
                       &nodes_.assign(*keeping.shown, nothing),
                       &for_each_convention(nodes_, call, name, keep)});
}

void NamedArguments::add_keepers(std::string_view name, const Keeping& keeping,
                                 std::vector<tree::Clause>& to) {
  std::map<std::pair<decltype(whereabouts(nodes_, "", "")), bool>, std::set<std::string>> groups;
  for (const std::string& call : keeping.calls) {
    const bool is_copied = keeping.value->type.is_string() && nodes_.has_memory(call);
    groups[{whereabouts(nodes_, call, name), is_copied}].insert(call);
  }
  nodes_.locate(keeping.value->location);
  for (const auto& [place, calls] : groups) {
    to.push_back(nodes_.clause(calls, false, keeper(keeping, name, *calls.begin())));
  }
}

std::vector<tree::Clause> NamedArguments::take_clauses() {
  std::vector<tree::Clause> clauses;
  for (const auto& [key, keeping] : kept_) {
    add_keepers(key.first, keeping, clauses);
  }
  if (notes_ && !notes_->calls.empty()) {
    add_note_takers(clauses);
  }
  return clauses;
}

}  // namespace dtq
