// What the Sieve is told about a recording and a script.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/trace/formats/perf_data/event_table.h"

namespace dtq::perf {

// What becomes of a sample.
struct Fate {
  bool is_plain = false;
  // The system call's probe, if the sample is to be queued.
  std::uint16_t queued_probe = 0;
  // The probes whose occurrences it adds to.
  std::vector<ProbeId> counted = {};
};

// How the samples of one event are told apart.
struct Mesh {
  std::size_t least_payload = 0;
  // The number of a system call is the word at `number_at` in the payload, under this mask. Other
  // events have no mask, and the one fate.
  std::uint64_t number_mask = 0;
  std::uint32_t number_at = 0;
  std::uint32_t first_number = 0;
  // By number, from the first. Empty if no sample is plain.
  std::vector<Fate> fates = {};
  // For the QueuedCall, and where in the payload the words are that follow it.
  EventIndex side = no_event;
  std::vector<std::uint32_t> values_at = {};
};

}  // namespace dtq::perf
