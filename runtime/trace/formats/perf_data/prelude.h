// The records with which perf opens a recording, before the kernel's first. They are read when the
// source is opened, since the catalogue and $target depend on them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/formats/perf_data/record_reader.h"

namespace dtq::perf {

struct Prelude {
  struct SavedRecord {
    Record record;
    std::string body;
  };

  // Those that are still to be acted on. The view in each Record is empty.
  std::vector<SavedRecord> records;
  bool is_system_wide = false;
  std::optional<std::int32_t> target_pid;
};

// Adds what a pipe's first records say to `description`.
Prelude read_prelude(RecordReader& reader, Description& description);

}  // namespace dtq::perf
