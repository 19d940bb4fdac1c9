// passed_fds(): the descriptors that a call hands over in memory.
#include <fmt/core.h>
#include <sys/socket.h>

#include "stdlib/library_builtins.h"

namespace dtq {
namespace {

template <typename Value>
Value read_value(Machine& machine, std::uint64_t address) {
  Value value = {};
  machine.memory().read(static_cast<Word>(address),
                        {reinterpret_cast<char*>(&value), sizeof value});
  return value;
}

// Each part is read by itself, since a log holds no more than the headers of other messages.
Word note_rights(Machine& machine, Arguments arguments) {
  const auto start = static_cast<std::uint64_t>(arguments[0]);
  const auto size = static_cast<std::uint64_t>(arguments[1]);
  std::string numbers;
  for (std::uint64_t at = 0; at + sizeof(cmsghdr) <= size;) {
    const auto header = read_value<cmsghdr>(machine, start + at);
    if (header.cmsg_len < sizeof header || header.cmsg_len > size - at) {
      break;
    }
    const bool has_rights = header.cmsg_level == SOL_SOCKET && header.cmsg_type == SCM_RIGHTS;
    for (std::uint64_t place = sizeof header; has_rights && place + sizeof(int) <= header.cmsg_len;
         place += sizeof(int)) {
      numbers += fmt::format("{}{}", numbers.empty() ? "" : " ",
                             read_value<int>(machine, start + at + place));
    }
    at += CMSG_ALIGN(header.cmsg_len);
  }
  processes_of(machine).passed_descriptors = numbers;
  return 0;
}

Word set_passed(Machine& machine, Arguments arguments) {
  processes_of(machine).passed_descriptors = machine.text(arguments[0]);
  return 0;
}

Word passed(Machine& machine, Arguments /*arguments*/) {
  return machine.make_string(processes_of(machine).passed_descriptors);
}

}  // namespace

std::vector<Builtin> passing_builtins() {
  return {
      {.name = "passed_fds",
       .result = "string",
       .evaluate = passed,
       .is_addition = true,
       .doc =
           "At the entry of `sendmsg`, and the return of `recvmsg`, `recvmmsg`, `clone` and "
           "`clone3`: the descriptors that the call sends, has received or has made, with spaces "
           "between. It is `?` if the trace does not show them."},
      {.name = "__note_rights",
       .parameters = {{Takes::address, "uintptr_t", "control"}, typed("size_t", "size")},
       .effect = Effect::copies_in,
       .evaluate = note_rights,
       .is_addition = true},
      hidden("__set_passed", "void", {typed("string", "numbers")}, set_passed),
  };
}

}  // namespace dtq
