#include "runtime/trace/arch/socket_address.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "runtime/base/input/cursor.h"
#include "runtime/trace/arch/argument_types.h"

namespace dtq {
namespace {

// An abstract name begins with a NUL, and may be padded with more.
std::string local_name(std::string_view path) {
  if (path.empty()) {
    return "<unnamed>";
  }
  if (path.front() != '\0') {
    return std::string(until_nul(path));
  }
  std::string name(path.substr(0, std::max<std::size_t>(path.find_last_not_of('\0') + 1, 1)));
  std::ranges::replace(name, '\0', '@');
  return name;
}

}  // namespace

std::string socket_address_text(std::string_view bytes) {
  if (bytes.size() < sizeof(sa_family_t)) {
    return "<none>";
  }
  const int family = load<sa_family_t>(bytes);
  std::array<char, INET6_ADDRSTRLEN> text = {};
  const auto host = [&](std::size_t offset) {
    return inet_ntop(family, &bytes[offset], text.data(), text.size());
  };
  // It has the same place in both families.
  const auto port = [&] { return ntohs(load<in_port_t>(bytes, offsetof(sockaddr_in, sin_port))); };
  if (family == AF_INET && bytes.size() >= offsetof(sockaddr_in, sin_zero)) {
    return fmt::format("{}:{}", host(offsetof(sockaddr_in, sin_addr)), port());
  }
  if (family == AF_INET6 && bytes.size() >= offsetof(sockaddr_in6, sin6_scope_id)) {
    return fmt::format("[{}]:{}", host(offsetof(sockaddr_in6, sin6_addr)), port());
  }
  if (family == AF_UNIX) {
    return local_name(bytes.substr(offsetof(sockaddr_un, sun_path), sizeof(sockaddr_un::sun_path)));
  }
  const std::string name = names_of_value(*find_argument_type("domain"), family, "");
  return fmt::format("<{}{}>", name.starts_with("AF_") ? "" : "family ", name);
}

}  // namespace dtq
