#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/trace/providers/pending_io.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/tracepoint_choice.h"

namespace dtq {

struct BlockDevice {
  std::uint32_t major_number;
  std::uint32_t minor_number;
  // "virtblk", "sd".
  std::string driver;
  // "vda", or "254:0".
  std::string name;
  std::string path;
};

// io:::start and io:::done — block I/O, as threads ask for it.
class IoProvider {
 public:
  explicit IoProvider(RowWriter& rows) : rows_(&rows) {}

  void choose(TracepointChoice& choice);
  std::size_t unfinished() const { return pending_.size(); }

 private:
  ProbeId offer(const char* name);
  void on_start(BlockIo io, const Moment& moment);
  void on_completion(const BlockIo& told, bool is_of_bio, const Moment& moment);
  void fire(ProbeId probe, const BlockIo& io, const Moment& moment);

  RowWriter* rows_;
  const Signature* signature_ = nullptr;
  std::optional<ProbeId> start_probe_;
  std::optional<ProbeId> done_probe_;
  std::map<std::uint32_t, BlockDevice> devices_;
  PendingIo pending_;
  // Requests that the device has handed back, and that will be issued again.
  std::multiset<BlockRange> requeued_;
  std::uint64_t serial_ = 0;
  std::vector<BlockIo> done_;

  // By place in the table of members.
  std::vector<const Column*> columns_;
};

}  // namespace dtq
