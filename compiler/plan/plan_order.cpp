// Decides how much of the events' order a script depends on. Whatever is not known to be harmless
// makes it serial, so a new construct is slow at worst.
#include <algorithm>
#include <array>
#include <tuple>

#include "compiler/plan/plan.h"

namespace dtq {
namespace {

using tree::Node;
using tree::Op;
using tree::Scope;

// As EventOrder, from the strictest on. `one_machine` needs only each thread's order, but also what
// no other machine has: its strings, or its source.
enum class Need : std::uint8_t { serial, one_machine, per_thread, any };

Need stricter(Need a, Need b) {
  return std::min(a, b);
}

// Of a clause that fires on the trace's events.
class OrderFinder {
 public:
  explicit OrderFinder(const tree::Script& script) : script_(script) {}

  Need order_of(const Node& node) const {
    Need order = own_order(node);
    for (const Node* operand : node.operands) {
      order = stricter(order, order_of(*operand));
    }
    return order;
  }

 private:
  Need own_order(const Node& node) const {
    switch (node.op) {
      case Op::variable:
      case Op::element:
        return order_of_reading(node);
      case Op::assign:
      case Op::update:
        return is_private(node[0]) ? Need::any : Need::serial;
      case Op::call:
        return order_of_call(*node.builtin);
      // A thread's CPU time is summed as its events go by, and its address holds its slot.
      case Op::field:
        return node.name == "vtimestamp" ? Need::per_thread : Need::any;
      case Op::context:
        return static_cast<tree::Context>(node.index) == tree::Context::thread_address
                   ? Need::per_thread
                   : Need::any;
      default:
        return is_stateless(node.op) ? Need::any : Need::serial;
    }
  }

  static bool is_stateless(Op op) {
    using enum Op;
    constexpr std::array stateless = {constant,        literal,
                                      dereference,     member,
                                      subscript,       retype,
                                      narrow,          address_of,
                                      string_at,       bytes_of,
                                      string_address,  not_null,
                                      arithmetic,      logical_and,
                                      logical_or,      conditional,
                                      sequence,        bytes_at,
                                      compare_strings, compose,
                                      aggregate,       replace_character,
                                      to_real,         truncate,
                                      as_key};
    return std::ranges::find(stateless, op) != stateless.end();
  }

  // No event writes a global, so it is a constant. But only a number means the same to a thread
  // that has strings of its own.
  Need order_of_reading(const Node& node) const {
    const tree::Variable& variable = script_.variables[node.index];
    const bool is_constant_number =
        variable.scope == Scope::global && variable.keys.empty() && variable.type.is_number();
    const bool is_local = variable.scope == Scope::local && variable.keys.empty();
    if (variable.scope == Scope::thread) {
      return Need::per_thread;
    }
    return is_local || is_constant_number ? Need::any : Need::one_machine;
  }

  // Whether a place is the firing's or the thread's own.
  bool is_private(const Node& place) const {
    if (place.op == Op::member || place.op == Op::subscript) {
      return is_private(place[0]);
    }
    if (place.op != Op::variable && place.op != Op::element) {
      return false;
    }
    const Scope scope = script_.variables[place.index].scope;
    return scope == Scope::thread || (scope == Scope::local && place.op == Op::variable);
  }

  static Need order_of_call(const Builtin& builtin) {
    const bool writes_memory =
        std::ranges::count(builtin.parameters, Takes::destination, &Parameter::takes) > 0;
    if (!builtin.is_stateless || builtin.perform != nullptr || writes_memory) {
      return Need::serial;
    }
    // Only the source can name an address, and it needs the row's true time.
    return builtin.effect == Effect::reads_symbols ? Need::one_machine : Need::any;
  }

  const tree::Script& script_;
};

bool runs_before_or_after_events(const tree::Clause& clause) {
  return std::ranges::all_of(clause.descriptions, [](const tree::Description& description) {
    const bool is_named_outright =
        description.pattern.name == "BEGIN" || description.pattern.name == "END";
    return is_named_outright && description.probes.size() == 1 &&
           (description.probes[0] == begin_probe || description.probes[0] == end_probe);
  });
}

// Such an address holds a string's id, which differs from thread to thread.
bool exposes_string_ids(const tree::Script& script) {
  return std::ranges::any_of(script.nodes, [](const Node& node) {
    return node.op == Op::string_address || node.op == Op::address_of;
  });
}

}  // namespace

void plan_order(const tree::Script& script, Plan& plan) {
  Need order = exposes_string_ids(script) ? Need::one_machine : Need::any;
  const OrderFinder finder(script);
  for (std::size_t i = 0; i < script.clauses.size(); ++i) {
    const tree::Clause& clause = script.clauses[i];
    if (plan.heat[i] == Heat::never || runs_before_or_after_events(clause)) {
      continue;
    }
    order =
        stricter(order, clause.has_default_action ? Need::serial : finder.order_of(*clause.body));
    if (clause.predicate != nullptr) {
      order = stricter(order, finder.order_of(*clause.predicate));
    }
  }
  constexpr auto outcomes = std::to_array<std::pair<EventOrder, Sharing>>({
      {EventOrder::serial, Sharing::none},
      {EventOrder::per_thread, Sharing::none},
      {EventOrder::per_thread, Sharing::by_thread},
      {EventOrder::any, Sharing::by_batch},
  });
  std::tie(plan.program.plan.order, plan.program.sharing) =
      outcomes.at(static_cast<std::size_t>(plan.program.ticks.empty() ? order : Need::serial));
}

}  // namespace dtq
