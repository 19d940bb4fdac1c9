// Socket addresses as text, and the ends of the sockets in fds[].
#include <netinet/in.h>
#include <sys/un.h>

#include <algorithm>
#include <cstddef>

#include "runtime/base/input/cursor.h"
#include "runtime/trace/arch/socket_address.h"
#include "stdlib/library_builtins.h"

namespace dtq {
namespace {

// Reads no more than the text needs, since a trace may hold no more than that.
std::string address_text(GuestMemory& memory, Word address, std::size_t size) {
  constexpr std::size_t path_start = offsetof(sockaddr_un, sun_path);
  if (address == 0 || size < sizeof(sa_family_t)) {
    return "<none>";
  }
  const auto text_of = [&](std::size_t most) {
    return socket_address_text(memory.read(address, std::min(size, most)));
  };
  const auto text_if_whole = [&](std::size_t needed) {
    return text_of(size < needed ? sizeof(sa_family_t) : needed);
  };
  const auto at = [&](std::size_t offset) {
    return static_cast<Word>(static_cast<std::uint64_t>(address) + offset);
  };
  switch (load<sa_family_t>(memory.read(address, sizeof(sa_family_t)))) {
    case AF_INET:
      return text_if_whole(offsetof(sockaddr_in, sin_zero));
    case AF_INET6:
      return text_if_whole(offsetof(sockaddr_in6, sin6_scope_id));
    case AF_UNIX:
      break;
    default:
      return text_of(sizeof(sa_family_t));
  }
  const std::size_t room = std::min(size, sizeof(sockaddr_un)) - path_start;
  if (room == 0 || memory.read(at(path_start), 1).front() == '\0') {
    return text_of(sizeof(sockaddr_un));
  }
  const std::string path(memory.text_at(at(path_start), room));
  try {
    return path.size() == room ? path : text_of(path_start + path.size() + 1);
  } catch (const Fault&) {
    return path + "...";
  }
}

Word copy_in_address(Machine& machine, Arguments arguments) {
  return machine.make_string(
      address_text(machine.memory(), arguments[0], static_cast<socklen_t>(arguments[1])));
}

template <std::string OpenFile::* End>
Word end_of(Machine& machine, Arguments arguments) {
  const OpenFile* file = find_file(machine, arguments[0]);
  if (file == nullptr ? arguments[0] < 0 : file->family == AF_UNSPEC) {
    return machine.make_string("<none>");
  }
  const bool is_known = file != nullptr && !(file->*End).empty();
  return machine.make_string(is_known ? std::string_view(file->*End) : unknown_name);
}

template <std::string OpenFile::* End>
Word set_end(Machine& machine, Arguments arguments) {
  if (OpenFile* file = find_file(machine, arguments[0])) {
    file->*End = machine.text(arguments[1]);
  }
  return 0;
}

Word protocol_of(Machine& machine, Arguments arguments) {
  const OpenFile* file = find_file(machine, arguments[0]);
  if (file == nullptr) {
    return unknown_number;
  }
  return file->family == AF_UNSPEC ? 0 : file->protocol;
}

Word set_protocol(Machine& machine, Arguments arguments) {
  if (OpenFile* file = find_file(machine, arguments[0])) {
    file->protocol = arguments[1];
  }
  return 0;
}

}  // namespace

std::vector<Builtin> socket_end_builtins() {
  constexpr Parameter fd = typed("int", "fd");
  constexpr Parameter address = typed("string", "address");
  return {
      hidden("__file_local", "string", {fd}, end_of<&OpenFile::local>),
      hidden("__file_peer", "string", {fd}, end_of<&OpenFile::peer>),
      hidden("__file_protocol", "int", {fd}, protocol_of),
      hidden("__set_local", "void", {fd, address}, set_end<&OpenFile::local>),
      hidden("__set_peer", "void", {fd, address}, set_end<&OpenFile::peer>),
      hidden("__set_protocol", "void", {fd, typed("int", "protocol")}, set_protocol),
  };
}

Builtin socket_address_builtin() {
  return {.name = "copyinsockaddr",
          .result = "string",
          .parameters = {{Takes::address, "uintptr_t", "address"}, typed("size_t", "size")},
          .effect = Effect::copies_in,
          .evaluate = copy_in_address,
          .is_addition = true,
          .doc =
              "The traced process's `struct sockaddr` as text: `127.0.0.1:80`, `[::1]:80`, a "
              "path, `@` and an abstract name, or `<unnamed>`. Of any other only the family is "
              "shown, as in `<AF_NETLINK>`, and NULL is `<none>`."};
}

}  // namespace dtq
