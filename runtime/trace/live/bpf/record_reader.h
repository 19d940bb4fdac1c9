// Joins the records in the CPUs' rings with their pieces, into events.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runtime/trace/live/bpf/rings.h"
#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/request.h"

namespace dtq::live::bpf {

class RecordReader {
 public:
  RecordReader(const Request& request, EventQueue& queue) : request_(&request), queue_(&queue) {}

  // Gives the new ring's descriptor.
  int add_ring(std::size_t size);

  // As Backend::drain.
  Time drain();
  // No late memory will come any more.
  void stop_waiting();

 private:
  struct CpuRing {
    Ring ring;
    Time complete_until = 0;

    explicit CpuRing(std::size_t size) : ring(size) {}
  };

  struct JoinedPart {
    PartKind kind;
    std::uint64_t address;
    bool is_cut;
    // In `bytes_`.
    std::size_t offset;
    std::size_t size;
  };

  // A call's entry: its time and its thread.
  using Entry = std::pair<Time, std::int32_t>;

  void join(const Ring& ring, std::string_view record);
  void add_piece(const EventHeader& event, std::string_view piece);
  void add_stack_page(const PartHeader& page, std::string_view bytes);
  void restore_return_address(std::uint64_t address, std::string_view original);
  void restore_common_fields(const EventHeader& event, std::size_t offset);
  void settle_late_memory(Time now);
  void add_with_memory(std::string_view entry, std::string_view late_memory);

  const Request* request_;
  EventQueue* queue_;
  std::deque<CpuRing> rings_;

  // The event that is being joined.
  std::vector<JoinedPart> parts_;
  std::string bytes_;
  bool awaits_memory_ = false;
  std::vector<Part> views_;
  std::string encoded_;

  // The two come from any two rings, so either may be read first.
  std::map<Entry, std::string> waiting_entries_;
  std::map<Entry, std::string> late_memory_;
};

}  // namespace dtq::live::bpf
