#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "runtime/trace/providers/block_devices.h"
#include "runtime/trace/providers/pending_io.h"
#include "runtime/trace/providers/tracepoint_choice.h"

namespace dtq {

// io:::start and io:::done — block I/O, as threads ask for it.
class IoProvider {
 public:
  static constexpr std::array<TracepointName, 6> candidates = {{
      {"io", "block", "block_bio_queue"},
      {"io", "block", "block_rq_issue"},
      {"io", "block", "block_rq_requeue"},
      {"io", "block", "block_split"},
      {"io", "block", "block_rq_complete"},
      {"io", "block", "block_bio_complete"},
  }};

  IoProvider(Catalogue& catalogue, TracepointChoice& choice, const SystemFacts& facts,
             const Signature& context);
  IoProvider(const IoProvider&) = delete;
  IoProvider& operator=(const IoProvider&) = delete;

  void start(ProbeFilter& filter);
  std::size_t unfinished() const { return pending_.size(); }

 private:
  void choose_start(TracepointChoice& choice, const TracepointFormat& format);
  void choose_requeue(TracepointChoice& choice);
  void choose_split(TracepointChoice& choice);
  void choose_completion(TracepointChoice& choice, const TracepointFormat* format, bool is_of_bio);
  void on_start(BlockIo io, const Moment& moment, Batch& batch);
  void on_completion(const BlockCompletion& completion, int flags, const Moment& moment,
                     Batch& batch);
  void fire(ProbeId probe, const BlockIo& io, const Moment& moment, Batch& batch);

  bool is_system_wide_;
  std::optional<ProbeId> start_probe_;
  std::optional<ProbeId> done_probe_;
  BlockDevices devices_;
  PendingIo pending_;
  // Requests that the device has handed back, and that will be issued again.
  std::multiset<BlockRange> requeued_;
  std::uint64_t serial_ = 0;
  std::vector<BlockIo> done_;

  std::optional<RowWriter> writer_;
  // Whether the script needs to know when each I/O is done.
  bool follows_ = false;
  std::array<Column, 3> arguments_;
  // Each with its place in the table of members.
  std::vector<std::pair<Column, std::size_t>> planned_;
};

}  // namespace dtq
