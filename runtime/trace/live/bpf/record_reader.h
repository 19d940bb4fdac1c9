// Joins the records in the CPUs' rings with their pieces, into events.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/live/bpf/layout.h"
#include "runtime/trace/live/bpf/rings.h"
#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/python/kernel_samples.h"
#include "runtime/trace/live/relief.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq::live::bpf {

class RecordReader {
 public:
  RecordReader(const Request& request, EventQueue& queue) : request_(&request), queue_(&queue) {}

  // Gives the new ring's descriptor.
  int add_ring(std::size_t size);

  // Once all rings have been added; see relief.h.
  void start_relief();
  void stop_relief() { relief_.reset(); }

  // As Backend::drain.
  Time drain();
  // As Backend::finish.
  void finish();

  // `place` counts through all CPUs, and `state` is as in CallTally.
  void close_tally(Time time, std::uint32_t place, std::uint64_t state);

  // It gets each python_sample_record.
  python::KernelSamples* python_samples = nullptr;

 private:
  struct CpuRing {
    FileDescriptor map;
    Ring ring;
    Time complete_until = 0;
  };

  struct JoinedPart {
    std::uint16_t kind;
    std::uint64_t address;
    bool is_cut;
    // In `bytes_`.
    std::size_t offset;
    std::size_t size;
  };

  struct Kept {
    EventQueue events;
    Time complete_until = 0;
  };

  // A call's entry: its time and its thread.
  using Entry = std::pair<Time, std::int32_t>;

  Time read_rings();
  void keep_more();
  Time hand_over(std::size_t enough, std::unique_lock<std::mutex>& lock);
  EventHeader header_of(const RecordHeader& record) const;
  void add_tallied_call(const RecordHeader& record, std::span<const Word> words);
  void join(const Ring& ring, std::string_view record);
  void add_piece(const RecordHeader& event, std::string_view piece);
  void restore_return_address(std::uint64_t address, std::string_view original);
  void restore_common_fields(const RecordHeader& event, std::size_t offset);
  void settle_late_memory(Time now);

  const Request* request_;
  EventQueue* queue_;
  std::vector<CpuRing> rings_;

  // The event that is being joined.
  std::vector<JoinedPart> parts_;
  std::string bytes_;
  std::uint64_t trampoline_ = 0;
  bool awaits_memory_ = false;
  std::vector<Part> views_;

  // The two come from any two rings, so either may be read first.
  std::map<Entry, std::string> waiting_entries_;
  std::map<Entry, std::string> late_memory_;

  // For all of this object, between the reader and the relief.
  std::mutex mutex_;
  // Events that the relief has read, oldest first.
  std::deque<Kept> kept_;
  Time complete_until_ = 0;
  std::size_t kept_bytes_ = 0;
  std::optional<Relief> relief_;
};

}  // namespace dtq::live::bpf
