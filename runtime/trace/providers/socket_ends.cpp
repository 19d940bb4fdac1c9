#include "runtime/trace/providers/socket_ends.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <string_view>
#include <utility>

#include "runtime/base/file_descriptor.h"
#include "runtime/base/input/cursor.h"
#include "runtime/base/input/scanning.h"

namespace dtq {
namespace {

// The groups of cgroup version 1 that give a socket its traffic class and priority.
std::string network_groups(const std::string& folder) {
  std::ifstream file(folder + "/cgroup");
  std::string groups;
  for (std::string line; std::getline(file, line);) {
    groups += contains(line.substr(0, line.find(":/")), "net_") ? line : "";
  }
  return groups;
}

// A socket moves to those groups of whoever takes a copy of it, so they must be the same.
FileDescriptor copy_descriptor(const std::string& folder, std::int32_t pid, int descriptor) {
  static const std::string own_groups = network_groups("/proc/self");
  if (!own_groups.empty() && network_groups(folder) != own_groups) {
    return {};
  }
  const FileDescriptor process(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  return FileDescriptor(static_cast<int>(syscall(SYS_pidfd_getfd, process.get(), descriptor, 0)));
}

std::optional<SocketEnds> ask(int socket) {
  sockaddr_storage storage = {};
  auto* const address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  const auto bytes = [&] { return std::string(reinterpret_cast<char*>(&storage), size); };
  if (getsockname(socket, address, &size) != 0) {
    return std::nullopt;
  }
  SocketEnds ends = {.local = bytes()};
  if (storage.ss_family == AF_UNIX) {
    size = sizeof storage;
    ends.peer = getpeername(socket, address, &size) == 0 ? bytes() : "";
    return ends;
  }
  if (storage.ss_family != AF_INET && storage.ss_family != AF_INET6) {
    return std::nullopt;
  }
  // Unlike getpeername(), this answers before a connection is made and after it is reset.
  ends.peer = getsockopt(socket, SOL_SOCKET, SO_PEERNAME, address, &size) == 0 ? bytes() : "";
  int protocol = -1;
  size = sizeof protocol;
  getsockopt(socket, SOL_SOCKET, SO_PROTOCOL, &protocol, &size);
  ends.protocol = protocol;
  return ends;
}

// "0100007F:1F90" has the host as words of this machine's, and then the port.
std::string address_in_table(std::string_view text) {
  constexpr std::size_t digits = 8;
  const std::string_view host = take_until(text, ":");
  const bool is_ipv6 = host.size() > digits;
  std::string bytes(bytes_of<sa_family_t>(is_ipv6 ? AF_INET6 : AF_INET));
  bytes += bytes_of(htons(static_cast<in_port_t>(parse_word(text, 16).value_or(0))));
  bytes.append(is_ipv6 ? sizeof(sockaddr_in6::sin6_flowinfo) : 0, '\0');
  for (std::size_t at = 0; at < host.size(); at += digits) {
    bytes +=
        bytes_of(static_cast<std::uint32_t>(parse_word(host.substr(at, digits), 16).value_or(0)));
  }
  return bytes;
}

// This is far slower, since the kernel walks through all the sockets that it has.
std::optional<SocketEnds> look_up(const std::string& folder, const std::string& link, ino_t inode) {
  // "TCP", "UDPv6" and so on.
  std::array<char, 32> name = {};
  getxattr(link.c_str(), "system.sockprotoname", name.data(), name.size() - 1);
  std::string_view protocol = name.data();
  const bool is_ipv6 = take_suffix(protocol, "v6");
  if (protocol != "TCP" && protocol != "UDP") {
    return std::nullopt;
  }
  const bool is_tcp = protocol == "TCP";
  std::ifstream table(
      fmt::format("{}/net/{}{}", folder, is_tcp ? "tcp" : "udp", is_ipv6 ? "6" : ""));
  for (std::string line; std::getline(table, line);) {
    std::string_view rest = line;
    std::array<std::string_view, 10> cells;
    for (std::string_view& cell : cells) {
      cell = take_word(rest);
    }
    if (parse_as<ino_t>(cells.back()) == inode) {
      return SocketEnds{is_tcp ? IPPROTO_TCP : IPPROTO_UDP, address_in_table(cells[1]),
                        cells[2].ends_with(":0000") ? "" : address_in_table(cells[2])};
    }
  }
  return std::nullopt;
}

}  // namespace

// Containers often forbid the copy. It is of the first thread's descriptor, which may be another.
std::optional<SocketEnds> read_socket_ends(TaskId task, int descriptor) {
  const std::string folder = fmt::format("/proc/{}", task.tid);
  const std::string link = fmt::format("{}/fd/{}", folder, descriptor);
  struct stat wanted = {};
  if (stat(link.c_str(), &wanted) != 0 || !S_ISSOCK(wanted.st_mode)) {
    return std::nullopt;
  }
  const FileDescriptor copy = copy_descriptor(folder, task.pid, descriptor);
  struct stat copied = {};
  return copy && fstat(copy.get(), &copied) == 0 && copied.st_ino == wanted.st_ino
             ? ask(copy.get())
             : look_up(folder, link, wanted.st_ino);
}

}  // namespace dtq
