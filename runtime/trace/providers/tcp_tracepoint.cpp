#include "runtime/trace/providers/tcp_tracepoint.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace dtq {
namespace {

constexpr auto ipv4_prefix = std::to_array<std::uint8_t>({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255});

// By their numbers, from 1 on.
constexpr auto state_names = std::to_array<std::string_view>(
    {"TCP_ESTABLISHED", "TCP_SYN_SENT", "TCP_SYN_RECV", "TCP_FIN_WAIT1", "TCP_FIN_WAIT2",
     "TCP_TIME_WAIT", "TCP_CLOSE", "TCP_CLOSE_WAIT", "TCP_LAST_ACK", "TCP_LISTEN", "TCP_CLOSING"});

Word read_state(const PayloadField* field, std::string_view payload) {
  if (field == nullptr || !field->is_text()) {
    return field != nullptr ? field->number(payload) : 0;
  }
  const auto* name = std::ranges::find(state_names, field->text(payload));
  return name != state_names.end() ? name - state_names.begin() + 1 : 0;
}

// The text, or the first byte. The kernel maps an IPv4 socket's address into this field too.
const PayloadField* find_host(const TracepointFormat& format, const std::string& side) {
  const PayloadField* text = format.find(side + "addrv6");
  return text != nullptr && text->is_text() ? text : format.find(side + "addr_v6[0]");
}

std::optional<TcpEnd> read_end(const PayloadField& host, const PayloadField& port,
                               std::string_view payload) {
  TcpEnd end = {.port = static_cast<std::uint16_t>(port.number(payload))};
  if (host.is_text()) {
    const std::string text(host.text(payload).value_or(""));
    return inet_pton(AF_INET6, text.c_str(), end.host.data()) == 1 ? std::optional(end)
                                                                   : std::nullopt;
  }
  if (host.is_slot() || host.offset + end.host.size() > payload.size()) {
    return std::nullopt;
  }
  std::memcpy(end.host.data(), &payload[host.offset], end.host.size());
  return end;
}

}  // namespace

TcpEnd TcpEnd::of(std::string_view address) {
  sockaddr_in6 whole = {};
  address.copy(reinterpret_cast<char*>(&whole), sizeof whole);
  TcpEnd end = {.port = ntohs(whole.sin6_port)};
  if (whole.sin6_family == AF_INET) {
    // That is where a sockaddr_in has its host.
    std::memcpy(std::ranges::copy(ipv4_prefix, end.host.data()).out, &whole.sin6_flowinfo,
                sizeof(in_addr));
  } else {
    std::memcpy(end.host.data(), &whole.sin6_addr, end.host.size());
  }
  return end;
}

bool TcpEnd::is_ipv4() const {
  return std::equal(ipv4_prefix.begin(), ipv4_prefix.end(), host.begin());
}

std::string TcpEnd::host_text() const {
  std::array<char, INET6_ADDRSTRLEN> text = {};
  return inet_ntop(is_ipv4() ? AF_INET : AF_INET6, &host[is_ipv4() ? ipv4_prefix.size() : 0],
                   text.data(), text.size());
}

TcpEnd TcpEnd::wildcard() const {
  TcpEnd any = {.port = port};
  std::copy_n(host.begin(), is_ipv4() ? ipv4_prefix.size() : 0, any.host.begin());
  return any;
}

TcpTracepoint::TcpTracepoint(const TracepointFormat& format)
    : socket_(format.find("skaddr")),
      protocol_(format.find("protocol")),
      old_state_(format.find("oldstate")),
      new_state_(format.find("newstate")),
      ports_({format.find("sport"), format.find("dport")}),
      hosts_({find_host(format, "s"), find_host(format, "d")}) {}

std::optional<TcpTracepoint> TcpTracepoint::of(const TracepointFormat* format) {
  if (format == nullptr || !format->has_integers({"sport", "dport"})) {
    return std::nullopt;
  }
  const TcpTracepoint fields(*format);
  return std::ranges::count(fields.hosts_, nullptr) == 0 ? std::optional(fields) : std::nullopt;
}

std::optional<TcpEvent> TcpTracepoint::read(std::string_view payload) const {
  const bool is_tcp =
      protocol_ == nullptr || (protocol_->is_text() ? protocol_->text(payload) == "IPPROTO_TCP"
                                                    : protocol_->number(payload) == IPPROTO_TCP);
  const std::optional<TcpEnd> local = read_end(*hosts_[0], *ports_[0], payload);
  const std::optional<TcpEnd> remote = read_end(*hosts_[1], *ports_[1], payload);
  if (!is_tcp || !local || !remote) {
    return std::nullopt;
  }
  return TcpEvent{socket_ != nullptr ? socket_->integer(payload) : std::nullopt,
                  {*local, *remote},
                  read_state(old_state_, payload),
                  read_state(new_state_, payload)};
}

}  // namespace dtq
