// What the kernel's tracepoints say of a TCP socket, in their own form or as ftrace prints them.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/word.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq {

struct TcpEnd {
  // An IPv4 address is mapped into IPv6.
  std::array<std::uint8_t, 16> host = {};
  std::uint16_t port = 0;

  // From a `sockaddr_in` or a `sockaddr_in6`.
  static TcpEnd of(std::string_view address);

  bool is_ipv4() const;
  std::string host_text() const;
  // The same port on every host of its family.
  TcpEnd wildcard() const;

  auto operator<=>(const TcpEnd&) const = default;
};

struct TcpEnds {
  TcpEnd local = {};
  TcpEnd remote = {};

  auto operator<=>(const TcpEnds&) const = default;
};

struct TcpEvent {
  // The kernel's address of the socket. ftrace does not print it.
  std::optional<Word> socket;
  TcpEnds ends = {};
  // For a change of state, as in <netinet/tcp.h>.
  Word old_state = 0;
  Word new_state = 0;
};

class TcpTracepoint {
 public:
  // Nothing unless the format has a socket's ends.
  static std::optional<TcpTracepoint> of(const TracepointFormat* format);

  // Nothing for a socket of another protocol.
  std::optional<TcpEvent> read(std::string_view payload) const;

 private:
  explicit TcpTracepoint(const TracepointFormat& format);

  const PayloadField* socket_;
  const PayloadField* protocol_;
  const PayloadField* old_state_;
  const PayloadField* new_state_;
  // The local one, and the remote one.
  std::array<const PayloadField*, 2> ports_;
  std::array<const PayloadField*, 2> hosts_;
};

}  // namespace dtq
