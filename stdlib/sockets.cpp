// Socket addresses as text.
#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "stdlib/library_builtins.h"

namespace dtq {
namespace {

// The bytes of an address. Each part is read by itself, since a trace may hold no more than that.
class SocketAddress {
 public:
  SocketAddress(GuestMemory& memory, Word address, std::size_t size)
      : memory_(&memory), address_(address), size_(size) {}

  std::string text() const {
    if (address_ == 0 || size_ < sizeof(sa_family_t)) {
      return "<none>";
    }
    const int family = part<sa_family_t>(0);
    if (family == AF_INET && size_ >= offsetof(sockaddr_in, sin_zero)) {
      return fmt::format("{}:{}", host(family, part<in_addr>(offsetof(sockaddr_in, sin_addr))),
                         port());
    }
    if (family == AF_INET6 && size_ >= offsetof(sockaddr_in6, sin6_scope_id)) {
      return fmt::format("[{}]:{}", host(family, part<in6_addr>(offsetof(sockaddr_in6, sin6_addr))),
                         port());
    }
    if (family == AF_UNIX) {
      return local_name();
    }
    const std::string name = names_of_value(*find_argument_type("domain"), family, "");
    return fmt::format("<{}{}>", name.starts_with("AF_") ? "" : "family ", name);
  }

 private:
  Word at(std::size_t offset) const {
    return static_cast<Word>(static_cast<std::uint64_t>(address_) + offset);
  }

  template <typename Value>
  Value part(std::size_t offset) const {
    Value value = {};
    memory_->read(at(offset), {reinterpret_cast<char*>(&value), sizeof value});
    return value;
  }

  bool holds(std::size_t offset) const {
    try {
      part<char>(offset);
      return true;
    } catch (const Fault&) {
      return false;
    }
  }

  template <typename Address>
  static std::string host(int family, const Address& address) {
    std::array<char, INET6_ADDRSTRLEN> text = {};
    return inet_ntop(family, &address, text.data(), text.size());
  }

  // It has the same place in both families.
  in_port_t port() const { return ntohs(part<in_port_t>(offsetof(sockaddr_in, sin_port))); }

  // An abstract name begins with a NUL, and may be padded with more.
  std::string local_name() const {
    constexpr std::size_t start = offsetof(sockaddr_un, sun_path);
    const std::size_t room = std::min(size_, sizeof(sockaddr_un)) - start;
    if (room == 0) {
      return "<unnamed>";
    }
    if (part<char>(start) != '\0') {
      const std::string path(memory_->text_at(at(start), room));
      return path.size() == room || holds(start + path.size()) ? path : path + "...";
    }
    std::string name = memory_->read(at(start), room);
    name.resize(std::max<std::size_t>(name.find_last_not_of('\0') + 1, 1));
    std::ranges::replace(name, '\0', '@');
    return name;
  }

  GuestMemory* memory_;
  Word address_;
  std::size_t size_;
};

Word copy_in_address(Machine& machine, Arguments arguments) {
  const SocketAddress address(machine.memory(), arguments[0], static_cast<socklen_t>(arguments[1]));
  return machine.make_string(address.text());
}

}  // namespace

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
