// The recordings of `perf record`. docs/formats.md#perfdata says which probes they give.
//
// When it is opened, its header and prelude.h give the recording's Description, and event_types.h
// says what that holds. RecordReader then cuts the body into records, and RecordDecoder makes
// events of them. A sample that the script has no use for is only counted.
#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format perf_data_format();

}  // namespace dtq
