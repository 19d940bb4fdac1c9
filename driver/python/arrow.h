// Hands a table to any library that takes Apache Arrow's C stream interface.
#pragma once

#include <dtq/results.h>

#include <cstdint>
#include <memory>

// The interface fixes these three layouts.
struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

namespace dtq::python {

// It has a copy of the cells, as one batch. A stack is a list of strings, a string that is not
// UTF-8 has escapes as in CSV, and a column with no values has Arrow's null type.
ArrowArrayStream make_arrow_stream(const TableResult& table);

}  // namespace dtq::python
