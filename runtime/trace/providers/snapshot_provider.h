#pragma once

#include <string>

#include "runtime/abi/probe.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/socket_ends.h"

namespace dtq {

// snapshot::: — what a process had when a live run began: its arguments, its directories, its open
// files and the ends of its sockets. The libraries follow system calls from there on.
class SnapshotProvider {
 public:
  explicit SnapshotProvider(RowWriter& rows);

  // Fires the enabled probes for the moment's process, from what /proc shows now. `is_dtq` is also
  // for a command before its execve. dtq's own arguments and files are kept out of every trace.
  void found(const Moment& moment, bool is_dtq) const;

  bool wants_sockets() const { return rows_->is_enabled(socket_); }
  // For a `socket_seen`.
  void fire_socket(const Event& event, const Moment& moment) const;

 private:
  void fire_socket(Word number, const SocketEnds& ends, const Moment& moment) const;
  void set_process(const std::string& folder, bool is_dtq) const;
  void fire_files(const std::string& folder, bool is_dtq, const Moment& moment) const;

  RowWriter* rows_;
  ProbeId process_;
  ProbeId file_;
  ProbeId socket_;
};

}  // namespace dtq
