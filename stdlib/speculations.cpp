#include "runtime/engine/machine.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

Word open_speculation(Machine& machine, Arguments /*arguments*/) {
  return machine.speculations().open();
}

Word speculate(Machine& machine, Arguments arguments) {
  if (!machine.speculations().is_open(arguments[0])) {
    throw Fault{FaultKind::abandoned};
  }
  machine.speculate(arguments[0]);
  return 0;
}

// Being an action is what gives a clause with no other one its line, once it is committed.
void mark_speculated(Machine& /*machine*/, const Action& /*action*/, Arguments /*arguments*/) {}

Word check_id(Machine& machine, Arguments arguments) {
  if (static_cast<std::uint64_t>(arguments[0]) > machine.options().speculation_count) {
    throw Fault{FaultKind::illegal_operation, arguments[0], "there is no such speculation"};
  }
  return 0;
}

void commit(Machine& machine, const Action& /*action*/, Arguments arguments) {
  machine.replay(machine.speculations().close(arguments[0]));
}

void discard(Machine& machine, const Action& /*action*/, Arguments arguments) {
  machine.speculations().close(arguments[0]);
}

}  // namespace

std::vector<Builtin> speculation_builtins() {
  constexpr Parameter id = typed("int", "id");
  return {
      {.name = "speculation",
       .result = "int",
       .evaluate = open_speculation,
       .doc = "Opens a speculation and gives its id, or 0 if all `nspec` are open."},
      {.name = "speculate",
       .parameters = {id},
       .effect = Effect::speculates,
       .evaluate = speculate,
       .perform = mark_speculated,
       .doc = "Holds back the clause's output in the speculation. If that is not open, ends the "
              "clause."},
      {.name = "commit",
       .parameters = {id},
       .effect = Effect::commits,
       .evaluate = check_id,
       .perform = commit,
       .doc = "Prints what the speculation holds, and closes it."},
      {.name = "discard",
       .parameters = {id},
       .effect = Effect::discards,
       .evaluate = check_id,
       .perform = discard,
       .doc = "Closes the speculation without printing it."},
  };
}

}  // namespace dtq
