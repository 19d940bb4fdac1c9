// Counts the events that never reached a recording.
//
// When a ring has room again after it was full, the kernel writes a LOST record. When hardware
// drops samples, it writes LOST_SAMPLES. At the end, perf asks each event how much of it did not
// fit the ring, and makes up LOST_SAMPLES records of that: the same losses as in the LOST records,
// and any that came too late for one.
#pragma once

#include <cstdint>

#include "runtime/trace/formats/perf_data/record_reader.h"

namespace dtq::perf {

class LossCounter {
 public:
  explicit LossCounter(const RecordReader& reader) : reader_(&reader) {}

  // For a LOST or LOST_SAMPLES record.
  void count(const Record& record, bool is_made_up);

 private:
  const RecordReader* reader_;
  std::uint64_t told_by_kernel_ = 0;
  std::uint64_t told_by_perf_ = 0;
};

}  // namespace dtq::perf
