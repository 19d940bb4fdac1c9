// The recordings of `perf record`. docs/perf-data.md says which probes they give.
//
// When the source is opened, header.h and prelude.h read the recording's Description. Then:
//
//   RecordReader → EventTable, SampleLayout → Sorter → SampleRouter, TaskRecords → providers
//
// A sample that the script has no use for is counted and dropped before the sorter. Of the others,
// only the bytes that the script reads go through it. The Sieve does those first steps in bulk, and
// on other threads, for the samples that allow it.
#pragma once

#include "runtime/trace/model/format.h"

namespace dtq {

Format perf_data_format();

}  // namespace dtq
