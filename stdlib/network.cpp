#include <arpa/inet.h>
#include <endian.h>

#include <array>

#include "runtime/engine/machine.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

Word swap_16(Machine& /*machine*/, Arguments arguments) {
  return htobe16(arguments[0]);
}

Word swap_32(Machine& /*machine*/, Arguments arguments) {
  return htobe32(arguments[0]);
}

Word swap_64(Machine& /*machine*/, Arguments arguments) {
  return static_cast<Word>(htobe64(arguments[0]));
}

Word address_text(Machine& machine, Word family, Word address) {
  if (family != AF_INET && family != AF_INET6) {
    throw Fault{FaultKind::illegal_operation, family, "the family must be AF_INET or AF_INET6"};
  }
  const std::string bytes =
      machine.memory().read(address, family == AF_INET ? sizeof(in_addr) : sizeof(in6_addr));
  std::array<char, INET6_ADDRSTRLEN> text = {};
  return machine.make_string(
      inet_ntop(static_cast<int>(family), bytes.data(), text.data(), text.size()));
}

Word ipv4_text(Machine& machine, Arguments arguments) {
  return address_text(machine, AF_INET, arguments[0]);
}

Word ipv6_text(Machine& machine, Arguments arguments) {
  return address_text(machine, AF_INET6, arguments[0]);
}

Word any_address_text(Machine& machine, Arguments arguments) {
  return address_text(machine, arguments[0], arguments[1]);
}

}  // namespace

std::vector<Builtin> network_builtins() {
  const auto swap = [](std::string_view name, std::string_view type,
                       Word (*function)(Machine&, Arguments)) {
    return Builtin{.name = name,
                   .result = type,
                   .parameters = {typed(type, "number")},
                   .evaluate = function,
                   .doc = name.starts_with('h') ? "From host to network byte order."
                                                : "From network to host byte order."};
  };
  return {
      swap("htons", "uint16_t", swap_16),
      swap("htonl", "uint32_t", swap_32),
      swap("htonll", "uint64_t", swap_64),
      swap("ntohs", "uint16_t", swap_16),
      swap("ntohl", "uint32_t", swap_32),
      swap("ntohll", "uint64_t", swap_64),
      {.name = "inet_ntoa",
       .result = "string",
       .parameters = {typed("ipaddr_t *", "address")},
       .evaluate = ipv4_text,
       .doc = "An IPv4 address as text."},
      {.name = "inet_ntoa6",
       .result = "string",
       .parameters = {typed("struct in6_addr *", "address")},
       .evaluate = ipv6_text,
       .doc = "An IPv6 address as text."},
      {.name = "inet_ntop",
       .result = "string",
       .parameters = {typed("int", "family"), typed("void *", "address")},
       .evaluate = any_address_text,
       .doc = "An `AF_INET` or `AF_INET6` address as text."},
  };
}

}  // namespace dtq
