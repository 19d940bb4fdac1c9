// tcp::: — the lives of TCP connections, and the data that processes send and receive on them.
//
// The kernel changes a socket's state in whichever task a packet interrupts. So each socket has an
// owner, in which its probes fire: the last thread to do what only a holder of the socket can.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/trace/model/event.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/task_tracker.h"
#include "runtime/trace/providers/tcp_tracepoint.h"
#include "runtime/trace/providers/tracepoint_choice.h"

namespace dtq {

class TcpProvider {
 public:
  TcpProvider(RowWriter& rows, TaskTracker& tracker) : rows_(&rows), tracker_(&tracker) {}

  void choose(TracepointChoice& choice);
  bool is_wanted() const { return is_wanted_; }
  // For a `socket_seen`.
  void on_socket(const Event& event, const Moment& moment);

 private:
  enum Kind : std::uint8_t {
    state_change,
    connect_request,
    connect_established,
    connect_refused,
    accept_established,
    send,
    receive,
    kind_count
  };

  struct Change {
    Word from = 0;
    Word to = 0;
    Time time = 0;
  };

  struct Connection {
    std::uint64_t serial = 0;
    std::optional<TcpEnds> ends = {};
    std::optional<Word> state = {};
    std::optional<bool> is_active = {};
    bool is_reset = false;
    std::optional<Thread> owner = {};
    // Those of an incoming connection, until it has an owner.
    std::vector<Change> held = {};
  };

  // By place in the table of members.
  static bool has_member(Kind kind, std::size_t index);
  void offer(Kind kind);
  std::vector<ProbeId> probes_of(Kind first, Kind last) const;
  void choose_transfer(TracepointChoice& choice, Kind kind, std::string_view name);

  Connection& connection_of(const TcpEvent& event);
  void on_change(const TcpEvent& event, const Moment& moment);
  void on_arrival(Connection& connection, const TcpEnds& ends, const Moment& moment);
  void on_destruction(Word socket, const Moment& moment);
  void claim(Connection& connection, const Moment& moment);
  void release(Connection& connection, const Moment& moment);
  void tell(Connection& connection, const Change& change, const Moment& moment);
  const Thread& thread_of(const Connection& connection, const Moment& moment);
  bool fire(Kind kind, Connection& connection, const Change& change, const Moment& moment);

  RowWriter* rows_;
  TaskTracker* tracker_;
  std::array<std::optional<ProbeId>, kind_count> probes_;
  bool is_wanted_ = false;
  // By place in the table of members.
  std::vector<const Column*> columns_;

  // By the kernel's address of the socket, or where the trace lacks that, by its ends.
  boost::unordered_flat_map<Word, Connection> by_address_;
  std::multimap<TcpEnds, Connection> by_ends_;
  // The owners of a recording's listening sockets.
  std::map<TcpEnd, Thread> listeners_;
  std::uint64_t serial_ = 0;
  // Stands in for an owner that is unknown, or long gone.
  std::optional<std::uint32_t> spare_slot_;
  Thread absent_ = {};
};

}  // namespace dtq
