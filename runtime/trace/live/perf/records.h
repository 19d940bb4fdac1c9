// Turns the records of the events of counter.h into events of event.h.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <string_view>

#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/request.h"

namespace dtq::live {

// x86-64's general registers, the program counter and the flags. Bits 10 to 15 are the segments.
inline constexpr std::uint64_t sampled_registers = 0xff'03ff;

// What every kind of record tells.
struct PerfRecord {
  PerfRecord(std::string_view bytes, int cpu);

  bool is_of_exec() const {
    return type == PERF_RECORD_COMM && (misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
  }

  std::uint32_t type;
  std::uint16_t misc;
  // Of the event that was opened, even if an inherited copy of it wrote the record.
  std::uint64_t counter_id = 0;
  // Has no kind yet.
  EventHeader event = {};
  std::string_view body;
};

// `record.event.number` has been set to the sampler's place.
void add_sample(const PerfRecord& record, const Capture& capture, EventQueue& queue);
void add_mapping(const PerfRecord& record, EventQueue& queue);
void add_switch(const PerfRecord& record, EventQueue& queue);
void add_rename(const PerfRecord& record, EventQueue& queue);
// For PERF_RECORD_LOST.
std::uint64_t lost_count(const PerfRecord& record);

}  // namespace dtq::live
