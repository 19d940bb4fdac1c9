#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "runtime/base/input/line_reader.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/place.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::logs {

// The part of a log's source that knows its syntax.
class RecordReader {
 public:
  virtual ~RecordReader() = default;

  // Makes the next record the table's, and reports whatever it skips on the way.
  virtual ReadStatus next() = 0;
  virtual records::Place place() const = 0;

  // From here on, lines may be decoded on other threads. The input cannot be rewound after this.
  virtual void share_work(std::size_t /*jobs*/) {}
};

// A log is read more than once, each time from its start and by a new reader.
using ReaderFactory = std::function<std::unique_ptr<RecordReader>(
    Input& input, records::FieldTable& table, TraceReport& report)>;

}  // namespace dtq::logs
