#include <algorithm>

#include "runtime/engine/machine.h"
#include "stdlib/library_builtins.h"

namespace dtq {
namespace {

Word allocate(Machine& machine, Arguments arguments) {
  return machine.memory().allocate(arguments[0]);
}

void copy(GuestMemory& memory, Word from, Word to, Word size) {
  memory.write(to, memory.read(from, size));
}

Word copy_bytes(Machine& machine, Arguments arguments) {
  copy(machine.memory(), arguments[0], arguments[1], arguments[2]);
  return 0;
}

Word copy_in(Machine& machine, Arguments arguments) {
  const Word scratch = machine.memory().allocate(arguments[1]);
  copy(machine.memory(), arguments[0], scratch, arguments[1]);
  return scratch;
}

Word copy_into(Machine& machine, Arguments arguments) {
  copy(machine.memory(), arguments[0], arguments[2], arguments[1]);
  return 0;
}

Word copy_in_string(Machine& machine, Arguments arguments) {
  std::uint64_t most = machine.options().longest_string() + 1;  // to notice a longer one
  if (arguments.size() > 1) {
    most = std::min<std::uint64_t>(most, arguments[1]);
  }
  return machine.make_string(machine.memory().text_at(arguments[0], most));
}

}  // namespace

std::vector<Builtin> memory_builtins() {
  constexpr Parameter address = {Takes::address, "uintptr_t", "address"};
  constexpr Parameter destination = {Takes::destination, "void *", "to"};
  constexpr Parameter size = typed("size_t", "size");
  return {
      {.name = "copyinstr",
       .result = "string",
       .parameters = {address, optional(size)},
       .effect = Effect::copies_in,
       .evaluate = copy_in_string,
       .only_reads_text = true,
       .doc = "The string at an address of the traced process, as it was at the event, up to "
              "`size` bytes."},
      socket_address_builtin(),
      {.name = "copyin",
       .result = "void *",
       .parameters = {address, size},
       .effect = Effect::copies_in,
       .evaluate = copy_in,
       .doc = "A copy of the traced process's bytes, in scratch memory."},
      {.name = "copyinto",
       .parameters = {address, size, destination},
       .effect = Effect::copies_in,
       .evaluate = copy_into,
       .doc = "Copies the traced process's bytes to memory of the script's."},
      {.name = "alloca",
       .result = "void *",
       .parameters = {{Takes::scratch_size, "size_t", "size"}},
       .evaluate = allocate,
       .doc = "Zeroed scratch memory, which lasts through the clauses of one firing."},
      {.name = "bcopy",
       .parameters = {typed("void *", "from"), destination, size},
       .evaluate = copy_bytes,
       .doc = "Copies bytes to memory of the script's."},
  };
}

}  // namespace dtq
