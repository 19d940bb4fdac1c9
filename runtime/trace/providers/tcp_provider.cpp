#include "runtime/trace/providers/tcp_provider.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <functional>
#include <utility>

#include "runtime/abi/batch.h"

namespace dtq {
namespace {

// In the order of Kind.
constexpr std::array probe_names = {"state-change",    "connect-request",    "connect-established",
                                    "connect-refused", "accept-established", "send",
                                    "receive"};

enum class Fact : std::uint8_t {
  identity,
  pid,
  version,
  is_local,
  is_active,
  state,
  old_state,
  delay,
  length,
  local_host,
  local_port,
  remote_host,
  remote_port,
  // Of the packet, which comes in or goes out.
  source_host,
  source_port,
  destination_host,
  destination_port,
};

struct Member {
  const char* name;
  Fact fact;
};

constexpr auto members = std::to_array<Member>({
    {"args[1]->cs_addr", Fact::identity},
    {"args[1]->cs_cid", Fact::identity},
    {"args[1]->cs_pid", Fact::pid},
    {"args[2]->ip_ver", Fact::version},
    {"args[2]->ip_saddr", Fact::source_host},
    {"args[2]->ip_daddr", Fact::destination_host},
    {"args[3]->tcps_addr", Fact::identity},
    {"args[3]->tcps_local", Fact::is_local},
    {"args[3]->tcps_active", Fact::is_active},
    {"args[3]->tcps_laddr", Fact::local_host},
    {"args[3]->tcps_lport", Fact::local_port},
    {"args[3]->tcps_raddr", Fact::remote_host},
    {"args[3]->tcps_rport", Fact::remote_port},
    {"args[3]->tcps_state", Fact::state},
    {"args[4]->tcp_sport", Fact::source_port},
    {"args[4]->tcp_dport", Fact::destination_port},
    {"args[5]->tcps_state", Fact::old_state},
    {"args->delay", Fact::delay},
    {"args->length", Fact::length},
});

bool is_host(Fact fact) {
  return fact == Fact::local_host || fact == Fact::remote_host || fact == Fact::source_host ||
         fact == Fact::destination_host;
}

const TcpEnd& end_for(Fact fact, const TcpEnds& ends, bool is_outgoing) {
  if (fact < Fact::source_host) {
    return fact < Fact::remote_host ? ends.local : ends.remote;
  }
  return (fact < Fact::destination_host) == is_outgoing ? ends.local : ends.remote;
}

bool is_local(const TcpEnds& ends) {
  constexpr std::uint8_t loopback_net = 127;
  return ends.local.host == ends.remote.host ||
         (ends.remote.is_ipv4() && ends.remote.host[12] == loopback_net);
}

// Only connect(), listen(), shutdown() and close() make these changes.
bool is_made_by_holder(Word from, Word to) {
  return to == TCP_SYN_SENT || to == TCP_LISTEN || to == TCP_FIN_WAIT1 || to == TCP_LAST_ACK ||
         (from == TCP_LISTEN && to == TCP_CLOSE);
}

}  // namespace

bool TcpProvider::has_member(Kind kind, std::size_t index) {
  switch (const Fact fact = members[index].fact) {
    case Fact::old_state:
      return kind == state_change;
    case Fact::delay:
      return kind == state_change || kind == accept_established;
    case Fact::length:
      return kind >= send;
    // The kernel picks a connection's port only after that tracepoint.
    case Fact::local_port:
      return kind != connect_request;
    case Fact::source_port:
      return kind != connect_request && kind != state_change;
    default:
      return kind != state_change || (fact != Fact::version && fact < Fact::source_host);
  }
}

void TcpProvider::offer(Kind kind) {
  if (probes_[kind]) {
    return;
  }
  const bool is_change = kind == state_change;
  Signature own = {.argument_types = {"void", "csinfo_t *", is_change ? "void" : "ipinfo_t *",
                                      "tcpsinfo_t *", is_change ? "void" : "tcpinfo_t *"}};
  if (is_change) {
    own.argument_types.emplace_back("tcplsinfo_t *");
  }
  columns_.clear();
  for (const auto& [name, fact] : members) {
    const FieldType type = is_host(fact) ? FieldType::string : FieldType::int64;
    if (has_member(kind, columns_.size())) {
      own.fields.push_back({name, type});
    }
    columns_.push_back(&rows_->column(name, type));
  }
  probes_[kind] =
      rows_->offer({"tcp", "vmlinux", "", probe_names[kind]}, rows_->add_signature(own));
}

std::vector<ProbeId> TcpProvider::probes_of(Kind first, Kind last) const {
  std::vector<ProbeId> probes;
  for (int kind = first; kind <= last; ++kind) {
    if (const std::optional<ProbeId> probe = probes_[kind]) {
      probes.push_back(*probe);
    }
  }
  return probes;
}

void TcpProvider::choose(TracepointChoice& choice) {
  const TracepointFormat* changes = choice.find("sock", "inet_sock_set_state");
  const TracepointFormat* resets = choice.find("tcp", "tcp_receive_reset");
  if (!TcpTracepoint::of(changes)) {
    return;
  }
  for (int kind = state_change; kind <= accept_established; ++kind) {
    if (kind != connect_refused || TcpTracepoint::of(resets)) {
      offer(static_cast<Kind>(kind));
    }
  }
  if (changes->has_integers({"skaddr"})) {
    choose_transfer(choice, send, "sock_send_length");
    choose_transfer(choice, receive, "sock_recv_length");
  }

  is_wanted_ = rows_->enables("tcp");

  const auto take = [&](ChosenTracepoint tracepoint, auto handle) {
    if (const std::optional<TcpTracepoint> fields = TcpTracepoint::of(tracepoint.format)) {
      tracepoint.in_any_task = true;
      tracepoint.handler = [handle, fields](std::string_view payload, const Moment& moment) {
        if (const std::optional<TcpEvent> event = fields->read(payload)) {
          handle(*event, moment);
        }
      };
      choice.take(std::move(tracepoint));
    }
  };
  take({changes, {}, probes_of(state_change, accept_established), probes_of(send, receive)},
       std::bind_front(&TcpProvider::on_change, this));
  take({resets, {}, {}, probes_of(connect_refused, connect_refused)},
       [this](const TcpEvent& event, const Moment&) { connection_of(event).is_reset = true; });
  take({choice.find("tcp", "tcp_destroy_sock", {"skaddr"}),
        {},
        {},
        probes_of(state_change, receive)},
       [this](const TcpEvent& event, const Moment& moment) {
         on_destruction(event.socket.value_or(0), moment);
       });
  // In a recording, this is what tells the ends of a connection that was made before it.
  take({choice.find("tcp", "tcp_rcv_space_adjust", {"skaddr"}), {}, {}, probes_of(send, receive)},
       [this](const TcpEvent& event, const Moment&) { connection_of(event).ends = event.ends; });
}

void TcpProvider::choose_transfer(TracepointChoice& choice, Kind kind, std::string_view name) {
  const TracepointFormat* format = choice.find("sock", name, {"sk", "protocol", "ret", "flags"});
  if (format == nullptr) {
    return;
  }
  offer(kind);
  const auto handle = [this, kind, socket = format->find("sk"), protocol = format->find("protocol"),
                       result = format->find("ret"), flags = format->find("flags"),
                       family = format->find("family")](std::string_view payload,
                                                        const Moment& moment) {
    // Netlink's protocols have numbers of their own.
    const Word domain = family != nullptr ? family->number(payload) : AF_INET;
    if (protocol->number(payload) != IPPROTO_TCP || (domain != AF_INET && domain != AF_INET6)) {
      return;
    }
    Connection& connection = by_address_[socket->number(payload)];
    claim(connection, moment);
    const Word length = result->number(payload);
    if (length > 0 && (flags->number(payload) & (MSG_PEEK | MSG_ERRQUEUE)) == 0 &&
        fire(kind, connection, {}, moment)) {
      rows_->set(*columns_.back(), length);
    }
  };
  choice.take({format, handle, probes_of(kind, kind)});
}

// By its ends, a connection is first known without its port. Of several such, the oldest is taken.
TcpProvider::Connection& TcpProvider::connection_of(const TcpEvent& event) {
  if (event.socket) {
    return by_address_[*event.socket];
  }
  if (event.new_state != TCP_SYN_SENT || event.ends.local.port != 0) {
    TcpEnds early = event.ends;
    early.local.port = 0;
    for (const TcpEnds& ends : {event.ends, early}) {
      if (const auto found = by_ends_.lower_bound(ends);
          found != by_ends_.end() && found->first == ends) {
        auto node = by_ends_.extract(found);
        node.key() = event.ends;
        return by_ends_.insert(by_ends_.lower_bound(event.ends), std::move(node))->second;
      }
    }
  }
  return by_ends_.emplace(event.ends, Connection())->second;
}

void TcpProvider::on_change(const TcpEvent& event, const Moment& moment) {
  const Word from = event.old_state;
  const Word to = event.new_state;
  if (to == TCP_SYN_RECV && from == TCP_LISTEN) {
    // Some kernels have not given the new socket its ends yet. Its next change follows at once.
    on_destruction(event.socket.value_or(0), moment);
    return;
  }
  if (from == to) {
    return;
  }
  Connection& connection = connection_of(event);
  if (from == TCP_CLOSE) {
    connection = {.is_active = to == TCP_SYN_SENT};
  }
  connection.ends = event.ends;
  connection.state = to;
  if (from == TCP_SYN_RECV && !connection.is_active) {
    on_arrival(connection, event.ends, moment);
  }
  if (is_made_by_holder(from, to)) {
    claim(connection, moment);
  }
  if (to == TCP_LISTEN && connection.owner && !rows_->contents().info.is_live) {
    listeners_.insert_or_assign(event.ends.local, *connection.owner);
  } else if (from == TCP_LISTEN) {
    listeners_.erase(event.ends.local);
  }
  if (connection.held.empty()) {
    tell(connection, {from, to, moment.time}, moment);
  } else {
    connection.held.push_back({from, to, moment.time});
  }
  if (to == TCP_CLOSE && !event.socket) {
    by_ends_.erase(by_ends_.lower_bound(event.ends));
  }
}

// Live, the owner is whoever accepts the connection. Only that shows whether it is a traced
// process's: a listener may be shared, and another network namespace may use its port.
void TcpProvider::on_arrival(Connection& connection, const TcpEnds& ends, const Moment& moment) {
  connection.is_active = false;
  connection.held = {{TCP_LISTEN, TCP_SYN_RECV, moment.time}};
  for (const TcpEnd& end : {ends.local, ends.local.wildcard(), TcpEnd{.port = ends.local.port}}) {
    if (const auto found = listeners_.find(end); found != listeners_.end() && !connection.owner) {
      connection.owner = found->second;
    }
  }
  const Contents& contents = rows_->contents();
  if (connection.owner || (contents.tasks.is_system_wide && !contents.info.is_live)) {
    release(connection, moment);
  }
}

void TcpProvider::on_destruction(Word socket, const Moment& moment) {
  if (const auto found = by_address_.find(socket); found != by_address_.end()) {
    release(found->second, moment);
    by_address_.erase(found);
  }
}

void TcpProvider::on_socket(const Event& event, const Moment& moment) {
  if (event.word(1) != IPPROTO_TCP || !event.find_word(2) || !is_wanted_) {
    return;
  }
  Connection& connection = by_address_[event.word(2)];
  if (!connection.ends) {
    connection.ends = {TcpEnd::of(event.text(local_address_part)),
                       TcpEnd::of(event.text(peer_address_part))};
    connection.state = event.word(3);
  }
  claim(connection, moment);
}

// Live, a task that is not traced has the tid 0, as the idle one has.
void TcpProvider::claim(Connection& connection, const Moment& moment) {
  if (moment.thread.tid > 0) {
    connection.owner = moment.thread;
    release(connection, moment);
  }
}

void TcpProvider::release(Connection& connection, const Moment& moment) {
  for (const Change& change : std::exchange(connection.held, {})) {
    tell(connection, change, moment);
  }
}

void TcpProvider::tell(Connection& connection, const Change& change, const Moment& moment) {
  if (!connection.owner && !rows_->contents().tasks.is_system_wide) {
    return;
  }
  fire(state_change, connection, change, moment);
  if (change.to == TCP_SYN_SENT) {
    fire(connect_request, connection, change, moment);
  } else if (change.to == TCP_ESTABLISHED) {
    const bool is_active = connection.is_active.value_or(change.from == TCP_SYN_SENT);
    fire(is_active ? connect_established : accept_established, connection, change, moment);
  } else if (change.from == TCP_SYN_SENT && connection.is_reset) {
    fire(connect_refused, connection, change, moment);
  }
}

const Thread& TcpProvider::thread_of(const Connection& connection, const Moment& moment) {
  const std::optional<Thread>& owner = connection.owner;
  if (owner && owner->tid == moment.thread.tid && owner->pid == moment.thread.pid) {
    return moment.thread;
  }
  if (owner && tracker_->subject(owner->tid).pid == owner->pid) {
    return tracker_->moment(moment.time, {owner->pid, owner->tid}, moment.cpu).thread;
  }
  absent_ = owner.value_or(Thread());
  if (!owner) {
    absent_.pid = absent_.tid = unknown_id;
    absent_.execname = rows_->source().strings.pin("<unknown>");
  }
  absent_.slot = spare_slot_ ? *spare_slot_ : spare_slot_.emplace(tracker_->reserve_slot());
  return absent_;
}

bool TcpProvider::fire(Kind kind, Connection& connection, const Change& change,
                       const Moment& moment) {
  const std::optional<ProbeId> probe = probes_[kind];
  const Thread& thread = thread_of(connection, moment);
  if (!probe || !rows_->fire(*probe, {moment.time, thread, moment.cpu})) {
    return false;
  }
  connection.serial = connection.serial != 0 ? connection.serial : ++serial_;
  const auto identity = static_cast<Word>(stand_in_address(connection.serial));
  const std::optional<TcpEnds>& ends = connection.ends;
  const bool is_outgoing = kind == connect_request || kind == send;
  const auto number = [&](Fact fact) -> std::optional<Word> {
    switch (fact) {
      case Fact::identity:
        return identity;
      case Fact::pid:
        return thread.pid;
      case Fact::is_active:
        return connection.is_active;
      case Fact::state:
        return kind < send ? change.to : connection.state;
      case Fact::old_state:
        return change.from;
      case Fact::delay:
        return moment.time - change.time;
      case Fact::version:
        return ends ? std::optional(ends->remote.is_ipv4() ? 4 : 6) : std::nullopt;
      case Fact::is_local:
        return ends ? std::optional(is_local(*ends)) : std::nullopt;
      default:
        return ends ? std::optional(end_for(fact, *ends, is_outgoing).port) : std::nullopt;
    }
  };
  for (std::size_t index = 0; index < 6; ++index) {
    rows_->set_argument(index, index == 1 || index == 3 ? std::optional(identity) : std::nullopt);
  }
  for (std::size_t index = 0; index < members.size(); ++index) {
    const Fact fact = members[index].fact;
    const Column column = *columns_[index];
    if (!column || fact == Fact::length || !has_member(kind, index)) {
      continue;
    }
    if (!is_host(fact)) {
      rows_->set(column, number(fact));
    } else if (ends) {
      rows_->set_string(column, end_for(fact, *ends, is_outgoing).host_text());
    }
  }
  return true;
}

}  // namespace dtq
