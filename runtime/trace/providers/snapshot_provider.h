#pragma once

#include <string>

#include "runtime/abi/probe.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq {

// snapshot:::process and snapshot:::file — what a process had when a live run began: its arguments,
// its directories and its open files. The libraries follow system calls from there on.
class SnapshotProvider {
 public:
  explicit SnapshotProvider(RowWriter& rows);

  // Fires the enabled probes for the moment's process, from what /proc shows now. `is_dtq` is also
  // for a command before its execve. dtq's own arguments and files are kept out of every trace.
  void found(const Moment& moment, bool is_dtq) const;

 private:
  void set_process(const std::string& folder, bool is_dtq) const;
  void fire_files(const std::string& folder, bool is_dtq, const Moment& moment) const;

  RowWriter* rows_;
  ProbeId process_;
  ProbeId file_;
};

}  // namespace dtq
